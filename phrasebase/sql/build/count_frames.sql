INSERT INTO memory.frame_counts BY NAME
SELECT $n AS n, $slot AS slot, *
FROM tally_variants($source, $n, $floor);
