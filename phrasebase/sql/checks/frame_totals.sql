-- Every stored n-gram has all its frames, and no frame counts less than its stored variants do.
WITH listed AS (
    SELECT hash(open_slot(word_ids, slot)) AS fingerprint, sum(frequency) AS frequency, count(*) AS variants, min(hash(word_ids)) AS example
    FROM (SELECT word_ids, frequency, generate_subscripts(word_ids, 1) AS slot FROM ngrams WHERE n > 1 AND setting('frames'))
    GROUP BY fingerprint
)
SELECT ngram
FROM ngrams
WHERE hash(word_ids) IN (
    SELECT example
    FROM listed
    LEFT JOIN phrase_frames AS frames ON hash(frames.word_ids) = fingerprint
    WHERE NOT coalesce(frames.frequency >= listed.frequency AND frames.variants >= listed.variants, false)
)
