/*
summary = "Describe the vocabulary of each document or group, or the variety of a search's hits: types, hapaxes and a fair type-token ratio."
title = "Vocabulary"
purpose = "Describe the texts"
rank = 1
usual = ["by", "spectrum"]
plot = ["bars", "sample_ttr"]
footnotes = ["sample_size"]
examples = [
    'profile DB --by party',
    'profile DB --within "year > 2000" --order-by "sample_ttr DESC"',
    'profile DB "the * of the" --by delivery',
    'profile DB --spectrum --top 10',
]

[parameters.search]
required = false
positional = true
help = "Count only this search's hits: the variants of a frame, or the words of *ness."

[parameters.by]
help = "Metadata columns to group by, with commas between them. By default each document, with all its metadata."

[parameters.sample_size]
type = "integer"
minimum = 1
maximum = 100000
help = "How many words or hits the type-token ratio is taken at, so that size does not affect it. By default the most of 500, 200, 100, 50 and 20 that nine groups in ten have."

[parameters.spectrum]
type = "flag"
help = "Show how many types occur once, twice, and so on: in all the text, or in each group of --by."

[parameters.top]
default = 0
*/
WITH book AS MATERIALIZED (
    FROM codebook($rules)
),
pieces AS MATERIALIZED (
    FROM group_pieces($by, $rules)
),
found AS (
    FROM hits($search, $search_rules)
),
found_items AS (
    FROM hit_items('found', $item_rules)
),
of_hits AS (
    SELECT part, item_ids AS w1, 1 AS frequency
    FROM with_parts('found_items', 'pieces', $by, $rules)
),
of_words AS (
    FROM group_frequencies('pieces', $by, 'book', $rules)
),
spectra AS MATERIALIZED (
    SELECT part, frequency, count(*) AS types, sum(frequency * count(*)) OVER (PARTITION BY part)::BIGINT AS tokens
    FROM (
        SELECT if($spectrum AND $by IS NULL, 1, part) AS part, sum(frequency)::BIGINT AS frequency
        FROM query_table(if($search IS NULL, 'of_words', 'of_hits'))
        GROUP BY 1, w1
    )
    GROUP BY part, frequency
),
sample AS (
    SELECT coalesce($sample_size, [k FOR k IN [500, 200, 100, 50] IF k <= most][1], 20) AS k
    FROM (SELECT quantile_disc(tokens, 0.1) AS most FROM (SELECT DISTINCT part, tokens FROM spectra))
),
profiles AS (
    SELECT
        grouping,
        documents,
        words,
        tokens AS hits,
        sum(types)::BIGINT AS types,
        coalesce(sum(types) FILTER (frequency = 1), 0)::BIGINT AS hapaxes,
        sum(types) / tokens AS ttr,
        if(tokens >= k, steady_sum(types * chance_in_sample(frequency, k, tokens)) / k, NULL) AS sample_ttr,
        words / sentences AS sentence_length,
        k AS sample_size
    FROM spectra
    JOIN group_totals('pieces') USING (part)
    CROSS JOIN sample
    GROUP BY grouping, documents, words, sentences, tokens, k
),
by_document AS (
    SELECT * EXCLUDE (documents)
    FROM with_metadata('profiles')
),
in_order AS (
    SELECT COLUMNS(lambda name: name <> if($search IS NULL, 'hits', 'sentence_length'))
    FROM query_table(if($by IS NULL, 'by_document', 'profiles'))
    ORDER BY grouping
    LIMIT nullif($top, 0)
),
by_frequency AS (
    SELECT
        grouping,
        frequency,
        types,
        types / sum(types) OVER (PARTITION BY part) AS share_of_types,
        frequency * types / tokens AS share_of_words
    FROM spectra
    JOIN group_totals('pieces') USING (part)
    ORDER BY part, frequency
    LIMIT nullif($top, 0)
),
in_groups AS (
    FROM ungrouped(if($spectrum, 'by_frequency', 'in_order'))
),
in_all AS (
    SELECT * EXCLUDE (grouping)
    FROM by_frequency
)
FROM query_table(if($spectrum AND $by IS NULL, 'in_all', 'in_groups'))
