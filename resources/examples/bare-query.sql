-- Nothing is declared, so the tables are inferred
-- and their rows are generated. Paste any join.
SELECT a.name, b.title
FROM authors a
FULL JOIN books b ON b.author_id = a.id;
