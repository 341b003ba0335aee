-- The filter is on stations. That frees nothing
-- below it, so the join to cities stays INNER.
SELECT c.name, SUM(t.minutes)
FROM trips t
JOIN stations s ON t.station_id = s.id
JOIN cities c ON s.city_id = c.id
WHERE s.docks > 20
GROUP BY c.name;
