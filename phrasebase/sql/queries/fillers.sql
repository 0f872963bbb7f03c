/*
summary = "List the words that fill a phrase-frame's slot."
title = "Fillers of a frame"
purpose = "Find phrases"
rank = 3
examples = ['fillers DB "the * of the"']

[parameters.frame]
type = "text"
required = true
help = "A frame as the frames query writes it, with one * for the slot. Its words may have wildcards."

[parameters.min_frequency]
default = 1
*/
WITH counted AS (
    SELECT *, frequency / sum(frequency) OVER () AS share
    FROM filler_list($frame, $rules, $literal)
)
SELECT filler, frequency, share, documents
FROM counted
WHERE frequency >= $min_frequency
    AND documents >= $min_documents
    AND matches(filler, $pattern)
ORDER BY frequency DESC, filler
LIMIT nullif($top, 0)
