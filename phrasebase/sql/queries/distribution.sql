/*
summary = "Count a search's hits by document or by metadata, with the zeros and the size of each group."
title = "Distribution"
purpose = "Study a word"
rank = 6
usual = ["by", "bin", "each"]
plot = ["rates"]
examples = [
    'distribution DB "free trade" --by "party, delivery"',
    'distribution DB "will|shall" --each --by year --bin 20',
]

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

[parameters.min_frequency]
default = 1
help = "With --each, keep the items that occur at least this often in all."

[parameters.top]
default = 0

[parameters.names]
derived = true
otherwise = "column_names(coalesce($by, 'document_id'))"
*/
WITH found AS MATERIALIZED (
    FROM hits(if($literal, escaped($search), $search), $search_rules)
),
together AS (
    SELECT sentence_id, [0] AS item_ids, len(starts) AS hits
    FROM found
),
apart AS (
    SELECT sentence_id, item_ids, 1 AS hits
    FROM hit_items('found', $item_rules)
    QUALIFY count(*) OVER (PARTITION BY item_ids) >= $min_frequency
),
counted AS MATERIALIZED (
    FROM query_table(if($each, 'apart', 'together'))
),
keyed AS (
    SELECT sentence_id, struct_pack(*COLUMNS($names::VARCHAR[])) AS grouping
    FROM main.metadata
),
binned AS (
    FROM query(format(
        'SELECT sentence_id, struct_update(grouping, "{0}" := bin_of(grouping."{0}", {1})) AS grouping FROM keyed',
        replace($names[1], '"', '""'),
        $bin
    ))
),
grouped AS MATERIALIZED (
    SELECT sentence_id, document_id, grouping, size_of(token_count, word_count, $search_rules) AS size
    FROM subcorpus($within)
    JOIN query_table(if($bin IS NULL, 'keyed', 'binned')) USING (sentence_id)
),
parts AS (
    SELECT grouping, item_ids, document_id, sizes.size, coalesce(in_part.hits, 0) AS hits
    FROM (SELECT grouping, document_id, sum(size) AS size FROM grouped GROUP BY ALL) AS sizes
    CROSS JOIN (SELECT item_ids FROM counted UNION SELECT [0] WHERE NOT $each) AS found_items
    LEFT JOIN (
        SELECT grouping, document_id, item_ids, sum(hits) AS hits
        FROM counted
        JOIN grouped USING (sentence_id)
        GROUP BY ALL
    ) AS in_part USING (grouping, document_id, item_ids)
),
totals AS (
    SELECT
        grouping,
        spell_hit(item_ids, (SELECT items FROM codebook($item_rules))) AS item,
        sum(hits)::BIGINT AS frequency,
        sum(size)::BIGINT AS words,
        finite(per_million(frequency, words)) AS per_million,
        count(*) FILTER (hits > 0) AS documents,
        count(*) AS all_documents,
        finite(per_million(count_bound(frequency, clumping(hits, size), -1.96), words)) AS per_million_low,
        finite(per_million(count_bound(frequency, clumping(hits, size), 1.96), words)) AS per_million_high
    FROM parts
    GROUP BY grouping, item_ids
),
by_document AS (
    SELECT grouping, item, frequency, words, per_million
    FROM with_metadata('totals')
),
in_order AS (
    SELECT COLUMNS(lambda name: name <> 'item' OR $each)
    FROM query_table(CASE
        WHEN $by IS NOT NULL THEN 'totals'
        WHEN $bin IS NOT NULL THEN error('Say with --by which column to bin.')
        ELSE 'by_document'
    END)
    ORDER BY grouping, item
    LIMIT nullif($top, 0)
)
FROM ungrouped('in_order')
