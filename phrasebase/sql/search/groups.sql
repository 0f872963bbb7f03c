-- Counting by the groups that some metadata columns make. A group is a struct of their values.

CREATE MACRO column_names(names) AS
if(names IS NULL, ['document_id', 'document'], regexp_extract_all(lower(names), '[^\s,]+'));

CREATE MACRO grouped_sizes(names, rules) AS TABLE
SELECT sentence_id, document_id, type_ids, size_of(token_count, word_count, rules) AS size, grouping
FROM subcorpus_with(', struct_pack(*COLUMNS(column_names(' || quoted(names) || '))) AS grouping', rules['within']);

CREATE MACRO grouped_sentences(names, book, rules) AS TABLE
SELECT * EXCLUDE (type_ids), encode_sentence(type_ids, (SELECT item_ids FROM query_table(book)), rules) AS w
FROM grouped_sizes(names, rules);

CREATE MACRO is_result_column(name) AS
regexp_full_match(
    name,
    '_rest|item|bundle|frequency|words|types|hapaxes|(sample_)?ttr|per_million(_low|_high)?|(all_)?documents|range'
    || '|outside_longer|variants|sentences|sentence_length|sample_size|share_of_(types|words)|in_groups|bits_per_word|share_known|left|node|right|position|hits'
);

-- Opens the column grouping into its fields. One that is named like a column of our results gains meta_.
CREATE MACRO ungrouped(source) AS TABLE
WITH opened AS (
    SELECT grouping.*, struct_pack(*COLUMNS(* EXCLUDE (grouping))) AS _rest
    FROM query_table(source)
),
renamed AS (
    SELECT
        COLUMNS(lambda name: name = '_rest' OR NOT is_result_column(name)),
        COLUMNS(lambda name: is_result_column(name)) AS 'meta_\0'
    FROM opened
)
SELECT * EXCLUDE (_rest, meta__rest), _rest.*
FROM renamed;

-- What each document has of each group. Groups are numbered, since an integer is far quicker to carry along than a struct.
CREATE MACRO group_pieces(names, rules) AS TABLE
SELECT document_id, grouping, dense_rank() OVER (ORDER BY grouping) AS part, count(*) AS sentences, sum(size)::BIGINT AS size
FROM grouped_sizes(names, rules)
GROUP BY document_id, grouping;

CREATE MACRO group_totals(pieces) AS TABLE
SELECT grouping, part, count(*) AS documents, sum(sentences)::BIGINT AS sentences, sum(size)::BIGINT AS words
FROM query_table(pieces)
GROUP BY grouping, part;

-- The group of each sentence. Only where a document is divided does that take more than its document_id.
CREATE MACRO with_parts(source, pieces, names, rules) AS TABLE
WITH whole AS MATERIALIZED (SELECT document_id, min(part) AS part FROM query_table(pieces) GROUP BY document_id HAVING count(*) = 1),
divided AS (
    SELECT sentence_id, part
    FROM grouped_sizes(names, rules)
    JOIN (FROM query_table(pieces) ANTI JOIN whole USING (document_id)) USING (document_id, grouping)
)
SELECT source.*, coalesce(whole.part, divided.part) AS part
FROM query_table(source) AS source
LEFT JOIN whole USING (document_id)
LEFT JOIN divided USING (sentence_id);

CREATE MACRO group_frequencies(pieces, names, book, rules) AS TABLE
WITH dealt AS (SELECT sentence_id, document_id, part FROM grouped_sizes(names, rules) JOIN query_table(pieces) USING (document_id, grouping))
SELECT part, document_id, w1, frequency
FROM type_counts_by_part(pieces, 'dealt')
JOIN counted_types(book) USING (type_id)
WHERE w1 > 0;

-- For groups that are documents: each with all its metadata.
CREATE MACRO with_metadata(source) AS TABLE
SELECT counts.* REPLACE (described.grouping AS grouping)
FROM query_table(source) AS counts
JOIN (
    SELECT struct_pack(*COLUMNS(lambda name: NOT regexp_full_match(
        name, 'source_(file|format|encoding|checksum)|(sentence|token|word)_count'
    ))) AS grouping
    FROM main.documents
) AS described ON described.grouping.document_id = counts.grouping.document_id;

-- The chance that a type of this frequency is among k of n words drawn without replacement.
CREATE MACRO chance_in_sample(frequency, k, n) AS
1 - list_product(list_transform(range(least(frequency, k)), lambda i: greatest(1 - greatest(frequency, k) / (n - i), 0)));

-- A number as it is, and a date as years and their fraction.
CREATE MACRO as_number(value) AS
CASE
    WHEN typeof(value) IN ('VARCHAR', 'BOOLEAN') THEN error('Only numbers and dates have an order and steps. Choose another column.')
    WHEN typeof(value) IN ('DATE', 'TIMESTAMP')
        THEN year(value::VARCHAR::TIMESTAMP) + (epoch(value::VARCHAR::TIMESTAMP) - epoch(date_trunc('year', value::VARCHAR::TIMESTAMP))) / (366 * 86400)
    ELSE value::VARCHAR::DOUBLE
END;

CREATE MACRO bin_of(value, step) AS floor(as_number(value) / step)::BIGINT * step;

CREATE MACRO group_labels(source) AS TABLE
SELECT *, joined([coalesce(value, 'none') FOR value IN [UNPACK(COLUMNS(grouping.*)::VARCHAR)]], ', ') AS label
FROM query_table(source);

-- SQL for one column a group, given the groups' labels in the order of group_id. A group without a row gets 0.
CREATE MACRO columns_for(labels, value) AS
if(
    len(labels) > 500,
    error('That makes over 500 groups, too many to set side by side.'),
    array_to_string(list_transform(labels, lambda label, group_id: format(
        ', coalesce(min({}) FILTER (group_id = {}), 0) AS "{}"', value, group_id, replace(if(label = '', 'none', label), '"', '""')
    )), '')
);
