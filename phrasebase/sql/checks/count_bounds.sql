-- A stored item reaches the floor, and occurs at least once in each of its documents.
FROM (
    SELECT ngram AS item, frequency, documents FROM ngrams
    UNION ALL SELECT frame, frequency, documents FROM phrase_frames
    UNION ALL SELECT posgram, frequency, documents FROM pos_grams
    UNION ALL SELECT chargram, frequency, documents FROM chargrams
)
WHERE frequency < setting('floor') OR documents NOT BETWEEN 1 AND least(frequency, (SELECT count(*) FROM main.documents))
