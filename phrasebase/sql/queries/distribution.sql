/*
summary = "Count a search's hits by document or by metadata, with the zeros and the size of each group."
plot = ["rates"]
examples = ['distribution DB "free trade" --by "party, delivery"', 'distribution DB "men and women" --by year --bin 20']

[parameters.search_by]
otherwise = "$attribute"

[parameters.attribute]
help = "What the search's terms are."

[parameters.by]
help = "Metadata columns to group by, with commas between them. By default each document, with all its metadata."

[parameters.bin]
type = "integer"
minimum = 1
help = "Group the first column's numbers, or the years of its dates, in steps of this size."

[parameters.top]
default = 0

[parameters.names]
derived = true
otherwise = "column_names(coalesce($by, 'document_id'))"
*/
WITH found AS (
    FROM hits(if($literal, escaped($search), $search), $search_rules)
),
sentence_counts AS (
    SELECT
        sentence_id,
        part.document_id AS counted_document,
        if($search_rules['punctuation'] = 'keep', token_count, word_count) AS size,
        coalesce(len(starts), 0) AS hits
    FROM subcorpus($within) AS part
    LEFT JOIN (SELECT sentence_id, starts FROM found) USING (sentence_id)
),
keyed AS (
    SELECT sentence_id, COLUMNS($names::VARCHAR[])
    FROM main.metadata
),
binned AS (
    FROM query(format('SELECT * REPLACE (bin_of("{0}", {1}) AS "{0}") FROM keyed', replace($names[1], '"', '""'), $bin))
),
parts AS (
    SELECT
        COLUMNS($names::VARCHAR[]),
        counted_document,
        sum(sentence_counts.hits) AS part_hits,
        sum(sentence_counts.size) AS part_size
    FROM sentence_counts
    JOIN query_table(if($bin IS NULL, 'keyed', 'binned')) USING (sentence_id)
    GROUP BY ALL
),
totals AS (
    SELECT
        COLUMNS($names::VARCHAR[]),
        sum(part_hits)::BIGINT AS frequency,
        sum(part_size)::BIGINT AS words,
        count(*) FILTER (part_hits > 0) AS documents,
        count(*) AS all_documents,
        clumping(part_hits, part_size) AS design_effect
    FROM parts
    GROUP BY ALL
),
by_group AS (
    SELECT
        * EXCLUDE (documents, all_documents, design_effect),
        finite(per_million(frequency, words)) AS per_million,
        documents,
        all_documents,
        finite(per_million(count_bound(frequency, design_effect, -1.96), words)) AS per_million_low,
        finite(per_million(count_bound(frequency, design_effect, 1.96), words)) AS per_million_high
    FROM totals
),
by_document AS (
    SELECT
        described.* EXCLUDE (source_file, source_format, source_encoding, sentence_count, token_count, word_count),
        by_group.frequency,
        by_group.words,
        by_group.per_million
    FROM by_group
    JOIN main.documents AS described USING (document_id)
)
FROM query_table(CASE
    WHEN $by IS NOT NULL THEN 'by_group'
    WHEN $bin IS NOT NULL THEN error('Say with --by which column to bin.')
    ELSE 'by_document'
END)
ORDER BY ALL
LIMIT nullif($top, 0)
