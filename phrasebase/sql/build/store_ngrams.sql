INSERT INTO ngrams BY NAME
WITH unranked AS (
    FROM memory.ngram_counts
    WHERE n = $n AND frequency >= $floor
),
own_length AS (
    SELECT word_ids, frequency
    FROM phrase_frames
    WHERE n = $n
),
ranked AS (
    FROM with_rank_ratios('unranked', 'own_length', $n)
)
SELECT *, spell_ngram(word_ids, (SELECT items FROM memory.spelling)) AS ngram
FROM (FROM query_table(if($frames, 'ranked', 'unranked')) ORDER BY frequency DESC, documents);
