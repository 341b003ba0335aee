-- The model has two LEFT joins. A filter on the
-- last table frees its join and all above it.
SELECT c.name, SUM(t.minutes)
FROM trips t
JOIN stations s ON t.station_id = s.id
JOIN cities c ON s.city_id = c.id
WHERE c.country = 'NO'
GROUP BY c.name;
