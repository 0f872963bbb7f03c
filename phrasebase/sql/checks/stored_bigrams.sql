-- The stored bigrams are those that a fresh count of the text finds.
SELECT ngram
FROM ngram_list(rules(), 2, setting('floor')) AS stored
FULL JOIN ngram_list(rules('true'), 2, setting('floor')) AS recounted USING (ngram)
WHERE (stored.frequency, stored.documents) IS DISTINCT FROM (recounted.frequency, recounted.documents)
