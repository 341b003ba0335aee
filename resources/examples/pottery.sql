CREATE TABLE kilns (kiln_id INTEGER, shed TEXT);
CREATE TABLE firings (firing_id INTEGER PRIMARY KEY, kiln_id INTEGER);
CREATE TABLE pots (
  pot_id INTEGER PRIMARY KEY, firing_id INTEGER, glaze_id INTEGER, weight INTEGER);
CREATE TABLE glazes (glaze_id INTEGER PRIMARY KEY, maker_id INTEGER);
CREATE TABLE makers (maker_id INTEGER PRIMARY KEY, town TEXT);

INSERT INTO kilns VALUES (1, 'east'), (1, 'east'), (2, 'west'), (3, 'west');
INSERT INTO firings VALUES (10, 1), (11, 1), (12, 2), (13, 9), (14, 2);
INSERT INTO pots VALUES
  (1, 10, 1, 1), (2, 11, 1, 2), (3, 12, 2, 4), (4, 13, 2, 8), (5, 14, 1, 16);
INSERT INTO glazes VALUES (1, 1), (2, 1);
INSERT INTO makers VALUES (1, 'Leek');

-- The five pots weigh 31. Findings has what
-- makes it 26; two fixes put that right.
WITH all_pots AS (SELECT * FROM pots),
fired AS (
  SELECT f.firing_id, k.shed FROM firings f
  JOIN kilns k ON k.kiln_id = f.kiln_id
), sourced AS (
  SELECT g.glaze_id, m.town FROM glazes g
  JOIN makers m ON m.maker_id = g.maker_id
)
SELECT s.town, sum(p.weight) AS weight FROM all_pots p
JOIN fired f ON f.firing_id = p.firing_id
JOIN sourced s ON s.glaze_id = p.glaze_id
GROUP BY s.town;
