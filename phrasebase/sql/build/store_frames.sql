-- One of several portions. A frame and its variants, once opened, have the same word in the first place that is not the slot.
INSERT INTO phrase_frames BY NAME
WITH frames AS (FROM memory.frame_counts WHERE n = $n),
sequences AS NOT MATERIALIZED (FROM memory.ngram_counts WHERE n = $n),
variants AS NOT MATERIALIZED (FROM in_columns('sequences', $n)),
totals AS (FROM in_columns('frames', $n) WHERE if(w1 = 0, w2, w1) % $portions = $portion),
opened AS (FROM open_slots('variants', slots_of($n)) WHERE if(w1 = 0, w2, w1) % $portions = $portion),
-- Where texts are repeated, every n-gram recurs, and most of their frames are below the floor.
needed AS (FROM among('opened', $n, 'totals')),
spread AS (SELECT *, list_position(word_ids, 0) AS slot FROM with_spread('totals', 'needed', $n))
SELECT $n AS n, *, spell_frame(word_ids, (SELECT items FROM memory.spelling)) AS frame
-- In this order most columns have long runs of one value, which take no room.
FROM (FROM spread ORDER BY frequency DESC, variants, entropy, slot, documents);
