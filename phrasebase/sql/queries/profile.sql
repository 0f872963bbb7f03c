/*
summary = "Describe the vocabulary of each document or group: size, types, hapaxes and a fair type-token ratio."
title = "Vocabulary"
purpose = "Describe the texts"
rank = 1
plot = ["bars", "sample_ttr"]
examples = ['profile DB --by party', 'profile DB --within "year > 2000" --order-by "sample_ttr DESC"']

[parameters.sample_size]
type = "integer"
minimum = 1
maximum = 100000
default = 500
help = "The number of words at which the type-token ratio is taken, so that length does not affect it."

[parameters.top]
default = 0
*/
WITH book AS MATERIALIZED (
    FROM codebook($rules)
),
spectra AS (
    SELECT
        grouping,
        documents,
        frequency,
        count(*) AS types,
        sum(frequency * count(*)) OVER (PARTITION BY grouping)::BIGINT AS words
    FROM group_frequencies($by, 'book', $rules)
    GROUP BY grouping, documents, frequency
),
profiles AS (
    SELECT
        grouping,
        documents,
        words,
        sum(types)::BIGINT AS types,
        coalesce(sum(types) FILTER (frequency = 1), 0)::BIGINT AS hapaxes,
        sum(types) / words AS ttr,
        if(words >= $sample_size, steady_sum(types * chance_in_sample(frequency, $sample_size, words)) / $sample_size, NULL) AS sample_ttr
    FROM spectra
    GROUP BY grouping, documents, words
    ORDER BY grouping
    LIMIT nullif($top, 0)
)
FROM ungrouped('profiles')
