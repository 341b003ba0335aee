CREATE VIEW trips_left_left AS
SELECT *
FROM trips
LEFT JOIN stations ON trips.station_id = stations.id
LEFT JOIN cities ON stations.city_id = cities.id;
