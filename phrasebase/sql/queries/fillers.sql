/*
summary = "List the words that fill a phrase-frame's slot."
examples = ['fillers DB "the * of the"']

[parameters.frame]
type = "text"
required = true
help = "A frame as the frames query writes it, with one * for the slot."

[parameters.min_frequency]
default = 1
*/
WITH book AS MATERIALIZED (
    FROM codebook($rules)
),
wanted AS MATERIALIZED (
    SELECT list_transform(terms($frame), lambda term: CASE term
        WHEN '*' THEN 0
        ELSE coalesce(list_position(items, fold_term(regexp_replace(term, '^\\(\\*\*)$', '\1'), $rules)), -1)
    END) AS frame_ids
    FROM book
),
-- The highest id is the rarest word, and most sentences lack it.
candidates AS (
    FROM encoded_sentences('book', $rules)
    WHERE list_contains(w, (SELECT list_max(frame_ids) FROM wanted))
),
every_window AS (
    FROM windows('candidates', len(terms($frame)))
),
filled AS (
    SELECT document_id, variant AS w1
    FROM open_slots('every_window', [CASE
        WHEN len(terms($frame)) > 1 AND len(list_filter(terms($frame), lambda term: term = '*')) = 1
            THEN list_position(terms($frame), '*')
        ELSE error('A frame is one or more words and exactly one * for the slot, such as "the * of the".')
    END])
    WHERE COLUMNS('^w\d+$') >= 0 AND [*COLUMNS('^w\d+$')] = (SELECT frame_ids FROM wanted)
),
counted AS (
    SELECT (SELECT items FROM book)[w1] AS filler, frequency, frequency / sum(frequency) OVER () AS share, documents
    FROM tally('filled', 1, 1)
)
SELECT filler, frequency, share, documents
FROM counted
WHERE frequency >= $min_frequency
    AND documents >= $min_documents
    AND matches(filler, $pattern)
ORDER BY frequency DESC, filler
LIMIT nullif($top, 0)
