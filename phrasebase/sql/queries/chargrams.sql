/*
summary = "List chargrams: sequences of characters inside words."
title = "Chargrams"
purpose = "Find phrases"
rank = 7
examples = [
    'chargrams DB --n 3',
    'chargrams DB --n 5 --matching "*tion"',
]

[parameters.n]
help = "Length in characters. By default that of the pattern without its asterisks, else 3."
otherwise = """CASE
    WHEN $matching IS NULL OR $regex THEN 3
    ELSE greatest(length(normalise(replace(split_part($matching, '|', 1), '*', ''))), if($matching LIKE '%*%', 3, 1))
END"""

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
