/*
summary = "List the words that fill a phrase-frame's slot."
examples = ['fillers DB "the * of the"']

[parameters.frame]
type = "text"
required = true
help = "A frame as the frames query writes it, with one * for the slot. Its words may have wildcards."

[parameters.slot]
derived = true
otherwise = """CASE
    WHEN len(terms($frame)) > 1 AND len(list_filter(terms($frame), lambda term: term = '*')) = 1 AND '|' NOT IN terms($frame)
        THEN list_position(phrases_of($frame, $rules)[1], '*')
    ELSE error('A frame is one or more words and exactly one * for the slot, such as "the * of the".')
END"""

[parameters.min_frequency]
default = 1
*/
WITH book AS MATERIALIZED (
    FROM codebook($rules)
),
found AS (
    FROM plain_hits(if($literal, regexp_replace(escaped($frame), '(^| )\\\*( |$)', '\1*\2'), $frame), $rules)
),
filled AS (
    SELECT document_id, unnest(list_transform(firsts, lambda p: w[p + $slot - 1])) AS w1
    FROM placed_hits('found', 'book', $rules, 0, 0)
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
