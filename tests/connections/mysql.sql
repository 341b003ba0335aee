-- The tables of servers_test.
DROP DATABASE IF EXISTS wired; CREATE DATABASE wired COLLATE utf8mb4_general_ci; USE wired;
DROP USER IF EXISTS wired_reader@'127.0.0.1'; CREATE USER wired_reader@'127.0.0.1' IDENTIFIED BY 'reads';
CREATE TABLE ledger (id int PRIMARY KEY); INSERT INTO ledger VALUES (1), (2), (3);
CREATE TABLE digits AS WITH RECURSIVE d (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM d WHERE n < 999) SELECT n FROM d;
ANALYZE TABLE digits; GRANT SELECT ON digits TO wired_reader@'127.0.0.1';
SET sql_mode = '';
CREATE TABLE odd (bits bit(16), zero date, u bigint unsigned); INSERT INTO odd VALUES (12594, '0000-00-00', ~0);
GRANT SELECT ON odd TO wired_reader@'127.0.0.1';
CREATE TABLE typed (a decimal(9, 2) unsigned NOT NULL, b enum('int', 'x)'), c varchar(5) COLLATE utf8mb4_bin, d text,
    e binary(16), f datetime(3), g tinyint(1), h point, i int INVISIBLE);
CREATE TABLE keyed (a int, b int, c int, d varchar(9), PRIMARY KEY (b, a), UNIQUE (c), UNIQUE (a, d(2)),
    FOREIGN KEY (c) REFERENCES ledger (id));
CREATE VIEW Seen AS SELECT id FROM ledger;
DELIMITER //
CREATE FUNCTION wipe() RETURNS int DETERMINISTIC BEGIN DELETE FROM ledger; RETURN 1; END //
CREATE FUNCTION unlocked() RETURNS int DETERMINISTIC BEGIN SET SESSION TRANSACTION READ WRITE; RETURN 1; END //
