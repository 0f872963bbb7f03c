INSERT INTO phrase_frames BY NAME
WITH frames AS (FROM memory.frame_counts WHERE n = $n),
sequences AS (FROM memory.ngram_counts WHERE n = $n),
totals AS (FROM in_columns('frames', $n)),
variants AS NOT MATERIALIZED (FROM in_columns('sequences', $n)),
opened AS (FROM open_slots('variants', slots_of($n))),
spread AS (SELECT *, list_position(word_ids, 0) AS slot FROM with_spread('totals', 'opened', $n))
SELECT $n AS n, *, spell_frame(word_ids, (SELECT items FROM memory.spelling)) AS frame
-- In this order most columns have long runs of one value, which take no room.
FROM (FROM spread ORDER BY frequency DESC, variants, entropy, slot, documents);
