/*
summary = "Show the frequency spectrum: how many types occur once, twice, and so on."
title = "Frequency spectrum"
purpose = "Describe the texts"
rank = 2
examples = ['spectrum DB --within "year > 2000"']
*/
SELECT
    frequency,
    count(*) AS types,
    count(*) / sum(count(*)) OVER () AS share_of_types,
    frequency * count(*) / sum(frequency * count(*)) OVER () AS share_of_words
FROM ngram_list($rules, 1, 1)
GROUP BY frequency
ORDER BY frequency
LIMIT nullif($top, 0)
