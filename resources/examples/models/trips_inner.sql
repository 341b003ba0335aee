CREATE VIEW trips_inner AS
SELECT *
FROM trips
INNER JOIN stations ON trips.station_id = stations.id;
