/*
summary = "List words or n-grams by frequency."
title = "N-grams"
purpose = "Find phrases"
rank = 1
usual = ["n", "matching"]
examples = [
    'ngrams DB --n 4',
    'ngrams DB --matching "the * of the" --within "year >= 1945"',
    'ngrams DB --n 3 --matching "free*"',
]

[parameters.n]
otherwise = "coalesce(greatest(pattern_length($matching, $regex), pattern_length($tags)), 2)"

[parameters.pattern]
otherwise = "fitting(pattern_regex($matching, $regex, $rules), $matching, $regex, $n)"

[parameters.tags]
type = "text"
help = "Count only occurrences whose tags contain this pattern, such as \"JJ NN*\". Lists a PoS-gram's variants."
*/
SELECT
    listed.ngram,
    listed.frequency,
    per_million(listed.frequency, corpus_size($rules)) AS per_million,
    listed.documents
FROM ngrams_for($matching, $regex, $rules, $n, $min_frequency, $tags) AS listed
WHERE listed.documents >= $min_documents
    AND matches(listed.ngram, $pattern)
ORDER BY listed.frequency DESC, listed.ngram
LIMIT nullif($top, 0)
