-- The model joins stations with INNER. The filter
-- needs a station, so LEFT gives the same rows.
SELECT s.name, SUM(t.minutes)
FROM trips t
LEFT JOIN stations s ON t.station_id = s.id
WHERE s.docks > 20
GROUP BY s.name;
