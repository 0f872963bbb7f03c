/*
summary = "List chargrams: sequences of characters inside words."
examples = [
    'chargrams DB --n 3',
    'chargrams DB --n 5 --matching "*tion"',
]

[parameters.n]
help = "Length in characters. By default the length of a pattern without * or |, else 3."
otherwise = "if(NOT $regex AND regexp_full_match($matching, '[^*|\\\\]+'), length(normalise($matching)), 3)"

[parameters.matching]
help = "Keep chargrams that fit this pattern: * is any characters, ? one character, a|b either."
*/
SELECT
    listed.chargram,
    listed.frequency,
    per_million(listed.frequency, corpus_size($rules)) AS per_million,
    listed.documents
FROM chargram_list($rules, $n, $min_frequency) AS listed
WHERE listed.documents >= $min_documents
    AND matches(listed.chargram, $pattern)
ORDER BY listed.frequency DESC, listed.chargram
LIMIT nullif($top, 0)
