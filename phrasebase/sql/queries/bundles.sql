/*
summary = "List lexical bundles: n-grams or frames that are frequent and widespread in a corpus, or in each of its groups."
title = "Lexical bundles"
purpose = "Find phrases"
rank = 5
usual = ["by", "items", "n", "min_per_million", "side_by_side"]
plot = ["grid", "per_million"]
examples = [
    'bundles DB --min-per-million 40 --min-share 0.1',
    'bundles DB --by delivery --only unique --top 5',
    'bundles DB --items frames --by delivery --min-per-million 200 --top 5',
]
if_empty = "A bundle must also reach --min-per-million, and occur in --min-documents documents of one group. A group with fewer documents has no bundles, and so shares none."
top_is_no_limit_with = "by"

[parameters.by]
help = "Metadata columns to group by, with commas between them. Each group has bundles of its own."

[parameters.items]
type = "text"
choices = ["ngrams", "frames"]
default = "ngrams"
help = "What may be a bundle. Frames come with their number of variants in each group."

[parameters.n]
help = "Length in words. By default the length of the pattern, else 4."
otherwise = "coalesce(nullif(pattern_length($matching, $regex), 1), 4)"

[parameters.min_per_million]
type = "number"
minimum = 0
default = 20
help = "A bundle occurs at least this often in a million words of its group."

[parameters.min_documents]
default = 5

[parameters.min_share]
type = "number"
minimum = 0
maximum = 1
default = 0
help = "A bundle occurs in at least this share of its group's documents: 0.1 is a tenth."

[parameters.only]
type = "text"
choices = ["shared", "unique"]
help = "Keep what is a bundle in every group, or in just one."

[parameters.side_by_side]
type = "flag"
help = "Give one row a bundle, with a column of rates per million for each group. Rates below the threshold are exact too."

[parameters.top]
help = "How many rows to give for each group; 0 gives all."

[parameters.labels]
derived = true
otherwise = """(SELECT list(label ORDER BY grouping) FROM (
    WITH groups AS (SELECT DISTINCT grouping FROM grouped_sizes($by, $rules) WHERE size > 0) FROM group_labels('groups')
) WHERE $side_by_side)"""
*/
WITH book AS MATERIALIZED (
    FROM codebook($rules)
),
by_metadata AS (
    FROM grouped_sentences($by, 'book', $rules)
),
all_together AS (
    SELECT * REPLACE ({'subcorpus': coalesce($within, 'all')} AS grouping)
    FROM grouped_sentences('document_id', 'book', $rules)
),
text AS MATERIALIZED (
    FROM query_table(CASE
        WHEN $by IS NOT NULL THEN 'by_metadata'
        WHEN $only IS NOT NULL OR $side_by_side THEN error('Say with --by which groups to compare.')
        ELSE 'all_together'
    END)
),
groups AS MATERIALIZED (
    SELECT
        grouping,
        row_number() OVER (ORDER BY grouping) AS group_id,
        sum(text.size)::BIGINT AS words,
        count(DISTINCT document_id) AS document_count,
        -- Rounding first keeps 0.1 * 30 from asking for a fourth document.
        greatest($min_frequency, ceil(round($min_per_million * words / 1e6, 9))) AS least_frequency,
        greatest($min_documents, ceil(round($min_share * document_count, 9))) AS least_documents
    FROM text
    WHERE text.size > 0
    GROUP BY grouping
),
of_ngrams AS (
    SELECT ngram AS bundle, frequency, documents, word_ids
    FROM ngram_list($rules, $n, $min_frequency)
),
of_frames AS (
    SELECT frame AS bundle, frequency, documents, word_ids
    FROM frame_list($rules, $n, $min_frequency, $slots)
),
candidates AS MATERIALIZED (
    FROM query_table('of_' || $items)
    WHERE frequency >= (SELECT min(least_frequency) FROM groups) AND documents >= (SELECT min(least_documents) FROM groups)
),
in_context AS NOT MATERIALIZED (
    FROM windows_in_context('text', $n)
),
opened AS (
    FROM open_slots('in_context', slots_of($n, $slots))
),
occurrences AS MATERIALIZED (
    SELECT *, [*COLUMNS(first_columns($n))] AS word_ids
    FROM among(if($items = 'frames', 'opened', 'in_context'), $n, 'candidates')
    JOIN (SELECT sentence_id, document_id, group_id FROM text JOIN groups USING (grouping)) USING (sentence_id)
),
-- Every part of a bundle is a bundle, so whatever lies in a longer one lies in one that is one word longer.
longer AS MATERIALIZED (
    SELECT group_id, word_ids || [following] AS longer_ids
    FROM occurrences
    JOIN groups USING (group_id)
    WHERE following > 0
    GROUP BY group_id, word_ids, following, least_frequency, least_documents
    HAVING count(*) >= least_frequency AND count(DISTINCT document_id) >= least_documents
),
counted_ngrams AS (
    SELECT
        occurrences.group_id,
        word_ids,
        count(*) AS frequency,
        count(DISTINCT document_id) AS documents,
        count(*) FILTER (to_left.group_id IS NULL AND to_right.group_id IS NULL) AS outside_longer
    FROM occurrences
    LEFT JOIN longer AS to_left ON to_left.group_id = occurrences.group_id AND to_left.longer_ids = [previous] || word_ids
    LEFT JOIN longer AS to_right ON to_right.group_id = occurrences.group_id AND to_right.longer_ids = word_ids || [following]
    GROUP BY ALL
),
counted_frames AS (
    SELECT group_id, word_ids, count(*) AS frequency, count(DISTINCT document_id) AS documents, count(DISTINCT variant) AS variants
    FROM occurrences
    GROUP BY ALL
),
judged AS MATERIALIZED (
    SELECT
        *,
        per_million(frequency, words) AS per_million,
        frequency >= least_frequency AND documents >= least_documents AS is_bundle,
        count(*) FILTER (is_bundle) OVER (PARTITION BY word_ids) AS in_groups
    FROM query_table('counted_' || $items)
    JOIN groups USING (group_id)
    JOIN (SELECT word_ids, bundle FROM candidates WHERE matches(bundle, $pattern)) USING (word_ids)
    QUALIFY in_groups > 0
        AND in_groups = CASE $only WHEN 'shared' THEN (SELECT count(*) FROM groups) WHEN 'unique' THEN 1 ELSE in_groups END
),
listed AS (
    FROM judged
    WHERE is_bundle
    QUALIFY $top = 0 OR row_number() OVER (PARTITION BY group_id ORDER BY frequency DESC, bundle) <= $top
),
group_by_group AS (
    SELECT
        grouping,
        bundle,
        frequency,
        per_million,
        documents,
        documents / document_count AS range,
        COLUMNS('^(outside_longer|variants)$'),
        in_groups
    FROM listed
    ORDER BY group_id, frequency DESC, bundle
),
rates AS (
    SELECT bundle, in_groups, group_id, per_million
    FROM judged
    WHERE bundle IN (SELECT bundle FROM listed)
),
in_rows AS (
    FROM ungrouped('group_by_group')
),
bundle_by_bundle AS (
    FROM query('SELECT bundle, in_groups' || coalesce(
        columns_for($labels::VARCHAR[], 'per_million'),
        if($side_by_side, error('A macro cannot name its columns after the data. Use PIVOT on its rows instead.'), '')
    ) || ' FROM rates GROUP BY ALL ORDER BY in_groups DESC, steady_sum(per_million) DESC, bundle')
)
FROM query_table(if($side_by_side, 'bundle_by_bundle', 'in_rows'))
