INSERT INTO memory.ngram_counts
SELECT $n, word_ids, frequency, documents
FROM tally($source, $n, $floor);
