/*
summary = "List phrase-frames: n-grams with one slot open."
title = "Phrase-frames"
purpose = "Find phrases"
rank = 2
usual = ["n", "matching"]
if_empty = "Frames with one filler are left out; see --min-variants."
examples = [
    'frames DB --n 4',
    'frames DB --n 3 --slots all --matching "nation"',
    'frames DB --n 4 --min-frequency 100 --order-by "predictability DESC"',
]

[parameters.n]
help = "Length in words, the slot included. By default the length of the pattern, else 3."
otherwise = "coalesce(nullif(pattern_length($matching, $regex), 1), 3)"

# A frame spells a literal asterisk with a backslash, and so must the pattern that finds it.
[parameters.pattern]
otherwise = '''fitting(pattern_regex(if($regex, $matching, regexp_replace($matching, '(^| )\\\*', '\1\\\\\\*', 'g')), $regex, $rules), $matching, $regex, $n)'''

[parameters.min_variants]
type = "integer"
minimum = 0
default = 2
help = "Keep frames with at least this many different fillers. 1 lists the fixed ones too."

[parameters.variant_floor]
type = "integer"
minimum = 0
default = 1
help = "Ignore variants rarer than this, as kfNgram does. It lowers frequencies and changes the ranking."
*/
SELECT
    listed.frame,
    listed.frequency,
    per_million(listed.frequency, corpus_size($rules)) AS per_million,
    listed.variants,
    listed.documents,
    listed.predictability,
    listed.entropy,
    listed.variants / listed.frequency AS ttr
FROM frames_for($matching, $regex, $rules, $n, $min_frequency, $slots, $variant_floor) AS listed
WHERE listed.variants >= $min_variants
    AND listed.documents >= $min_documents
    AND matches(listed.frame, $pattern)
ORDER BY listed.frequency DESC, listed.frame
LIMIT nullif($top, 0)
