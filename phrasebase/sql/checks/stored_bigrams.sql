-- The stored bigrams are those that a fresh count of the text finds.
WITH stored AS (SELECT ngram, frequency, documents FROM ngram_list(rules(), 2, setting('floor'))),
recounted AS (SELECT ngram, frequency, documents FROM ngram_list(rules('true'), 2, setting('floor')))
(FROM stored EXCEPT FROM recounted)
UNION ALL
(FROM recounted EXCEPT FROM stored)
