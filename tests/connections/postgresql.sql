-- The tables of servers_test. The reader's own settings must not show in values.
DROP SCHEMA IF EXISTS wired, wired_away CASCADE; DROP ROLE IF EXISTS wired_reader;
CREATE SCHEMA wired; CREATE SCHEMA wired_away; SET search_path = wired;
CREATE ROLE wired_reader LOGIN PASSWORD 'reads'; GRANT USAGE ON SCHEMA wired TO wired_reader;
ALTER ROLE wired_reader SET DateStyle = 'German'; ALTER ROLE wired_reader SET extra_float_digits = -5;
ALTER ROLE wired_reader SET TimeZone = 'Europe/Berlin'; ALTER ROLE wired_reader SET bytea_output = escape;
ALTER ROLE wired_reader SET IntervalStyle = sql_standard;
ALTER ROLE wired_reader SET standard_conforming_strings = off;
CREATE TABLE ledger (id int PRIMARY KEY); INSERT INTO ledger VALUES (1), (2), (3);
CREATE TABLE digits AS SELECT generate_series(0, 999) AS n; ANALYZE digits; GRANT SELECT ON digits TO wired_reader;
CREATE SEQUENCE counter;
CREATE FUNCTION wipe() RETURNS int LANGUAGE plpgsql AS 'BEGIN DELETE FROM wired.ledger; RETURN 1; END';
CREATE EXTENSION citext; CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE DOMAIN amount AS numeric(9, 2); CREATE DOMAIN price AS amount;
CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE TABLE typed (a price NOT NULL, b mood, c citext, d text COLLATE loose, e varchar(5) COLLATE "de-x-icu",
    gone int, f timestamptz(3), g int[], h point, "I i" char(2));
ALTER TABLE typed DROP gone;
CREATE UNIQUE INDEX ON typed (c text_ops);
CREATE UNIQUE INDEX ON typed (d COLLATE "C"); CREATE UNIQUE INDEX ON typed (e, c);
CREATE TABLE keyed (a int, b int, c int REFERENCES ledger, d int, PRIMARY KEY (b, a));
CREATE UNIQUE INDEX ON keyed (c) INCLUDE (d);
CREATE UNIQUE INDEX ON keyed (d) WHERE d > 0; CREATE UNIQUE INDEX ON keyed (a, abs(d));
ALTER TABLE keyed ADD FOREIGN KEY (d) REFERENCES ledger NOT VALID;
CREATE TABLE parent (a int PRIMARY KEY); CREATE TABLE heir () INHERITS (parent);
CREATE TABLE parted (a int PRIMARY KEY) PARTITION BY LIST (a); CREATE TABLE part PARTITION OF parted DEFAULT;
CREATE TABLE wired_away.ledger (id int PRIMARY KEY);
CREATE TABLE child (a int REFERENCES parted, b int REFERENCES parent, c int REFERENCES wired_away.ledger);
CREATE VIEW "Seen" AS SELECT id FROM ledger;
-- A function can call what a statement may not.
CREATE FUNCTION wired.configure(name text, value text, is_local boolean) RETURNS text
    RETURN set_config(name, value, is_local);
