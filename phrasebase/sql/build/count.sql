INSERT INTO $target
SELECT $n, word_ids, frequency, documents
FROM tally($source, $n, $floor);
