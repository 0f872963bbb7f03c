/*
summary = "List PoS-grams: the tag sequences of n-grams."
title = "PoS-grams"
purpose = "Find phrases"
rank = 6
needs = "tags"
examples = [
    'posgrams DB --n 3',
    'posgrams DB --matching "jj* nn*"',
]

[parameters.n]
otherwise = "coalesce(pattern_length($matching, $regex), 2)"

[parameters.attribute]
choices = ["word", "lemma"]
help = "What tells a PoS-gram's variants apart."

[parameters.pattern]
otherwise = "fitting(pattern_regex($matching, $regex, with_attribute($rules, 'tag')), $matching, $regex, $n)"

[parameters.min_variants]
type = "integer"
minimum = 0
default = 1
help = "Keep PoS-grams with at least this many different n-grams."
*/
SELECT
    listed.posgram,
    listed.frequency,
    per_million(listed.frequency, corpus_size($rules)) AS per_million,
    listed.variants,
    listed.documents
FROM posgram_list($rules, $n, $min_frequency) AS listed
WHERE listed.variants >= $min_variants
    AND listed.documents >= $min_documents
    AND matches(listed.posgram, $pattern)
ORDER BY listed.frequency DESC, listed.posgram
LIMIT nullif($top, 0)
