/*
summary = "List the words or n-grams that rise or fall most over a column of numbers or dates."
title = "Trends"
purpose = "Compare"
rank = 2
usual = ["n", "falling"]
plot = ["bars", "trend"]
examples = ['trends DB year', 'trends DB date --n 2 --within "year > 1900" --falling']

[parameters.over]
type = "columns"
required = true
help = "A metadata column of numbers or dates. Text that has no value in it is left out."

[parameters.n]
help = "Length in words. By default the length of the pattern, else 1."
otherwise = "coalesce(pattern_length($matching, $regex), 1)"

[parameters.falling]
type = "flag"
help = "List what falls, not what rises."
*/
WITH book AS MATERIALIZED (
    FROM codebook($rules)
),
dated AS MATERIALIZED (
    SELECT sentence_id, document_id, as_number(grouping[lower($over)]) AS value, size
    FROM grouped_sizes($over, $rules)
    WHERE grouping[lower($over)] IS NOT NULL AND size > 0
),
-- On a scale from 0 to 1, sums neither overflow nor lose digits.
scale AS MATERIALIZED (
    SELECT min(value) AS lowest, max(value) - lowest AS extent
    FROM dated
    HAVING extent > 0 OR error('A trend needs text with at least two different values of ' || $over || '.')
),
scaled AS MATERIALIZED (
    SELECT sentence_id, document_id, size, (value - lowest) / extent AS x
    FROM dated, scale
),
centre AS (
    SELECT steady_sum(x * size) / sum(size) AS mean, count(DISTINCT document_id) AS document_count
    FROM scaled
),
spread AS (
    SELECT mean, document_count, steady_sum(pow(x - mean, 2) * size) / sum(size) AS variance
    FROM scaled, centre
    GROUP BY mean, document_count
),
-- Windows carry one value along, so the document and its place on the scale travel together.
carrying AS (
    SELECT {'id': document_id, 'x': x} AS document_id, w
    FROM encoded_sentences('book', $rules)
    JOIN (SELECT sentence_id, x FROM scaled) USING (sentence_id)
),
every_window AS NOT MATERIALIZED (
    FROM windows('carrying', $n)
),
dealt AS (SELECT sentence_id, document_id, x AS part FROM scaled),
pieces AS (SELECT document_id, part, count(*) AS sentences FROM dealt GROUP BY ALL),
of_words AS (
    SELECT w1, document_id AS id, part AS x, sum(frequency)::BIGINT AS hits
    FROM type_counts_by_part('pieces', 'dealt')
    JOIN counted_types('book') USING (type_id)
    WHERE w1 > 0
    GROUP BY ALL
),
of_sequences AS (
    SELECT COLUMNS(first_columns($n)), document_id.id, document_id.x, count(*) AS hits
    FROM recurring('every_window', $n, $min_frequency)
    WHERE COLUMNS(first_columns($n)) > 0
    GROUP BY ALL
),
counted AS (
    SELECT COLUMNS(first_columns($n)), sum(hits)::BIGINT AS frequency, count(DISTINCT id) AS documents, steady_sum(x * hits) / sum(hits) AS own_mean
    FROM query_table(if($n = 1, 'of_words', 'of_sequences'))
    GROUP BY ALL
),
scored AS (
    SELECT
        spell_ngram(word_ids, (SELECT items FROM book)) AS item,
        frequency,
        documents,
        lowest + extent * own_mean AS centre,
        finite((own_mean - mean) / sqrt(variance / frequency)) AS z_score,
        z_score * sqrt(reach(frequency, documents, document_count)) AS trend
    FROM (SELECT [*COLUMNS(first_columns($n))] AS word_ids, * FROM counted), spread, scale
    WHERE frequency >= $min_frequency AND documents >= $min_documents
)
FROM scored
WHERE if($falling, trend < 0, trend > 0) AND matches(item, $pattern)
ORDER BY round(abs(trend), 9) DESC, item
LIMIT nullif($top, 0)
