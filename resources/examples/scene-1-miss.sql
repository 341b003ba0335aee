-- Here the model joins cities with LEFT too.
-- An INNER join frees the joins above it, but
-- never itself.
SELECT c.name, SUM(t.minutes)
FROM trips t
JOIN stations s ON t.station_id = s.id
JOIN cities c ON s.city_id = c.id
GROUP BY c.name;
