INSERT INTO pos_grams BY NAME
SELECT $n AS n, *
FROM count_posgrams(rules(), $n, $floor)
ORDER BY frequency DESC, posgram;
