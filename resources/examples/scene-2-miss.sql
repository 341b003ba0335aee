-- A long trip passes without any station, so
-- the LEFT JOIN is really needed.
SELECT s.name, SUM(t.minutes)
FROM trips t
LEFT JOIN stations s ON t.station_id = s.id
WHERE s.docks > 20 OR t.minutes > 90
GROUP BY s.name;
