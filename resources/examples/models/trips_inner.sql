SELECT *
FROM trips
INNER JOIN stations ON trips.station_id = stations.id;
