-- Counting by the groups that some metadata columns make. A group is a struct of their values.

CREATE MACRO column_names(names) AS
if(names IS NULL, ['document_id', 'document'], regexp_extract_all(lower(names), '[^\s,]+'));

CREATE MACRO grouped_sentences(names, book, rules) AS TABLE
SELECT encoded.*, groups.grouping
FROM encoded_sentences(book, rules) AS encoded
JOIN (SELECT sentence_id, struct_pack(*COLUMNS(column_names(names))) AS grouping FROM main.metadata) AS groups USING (sentence_id);

-- Groups are numbered first, since an integer is far quicker to carry along with every word than a struct.
CREATE MACRO group_frequencies(names, book, rules) AS TABLE
WITH sentences_of_groups AS MATERIALIZED (FROM grouped_sentences(names, book, rules)),
numbered AS MATERIALIZED (
    SELECT grouping, row_number() OVER () AS group_id, count(DISTINCT document_id) AS documents
    FROM sentences_of_groups
    GROUP BY grouping
),
counted AS (
    SELECT group_id, item_id, count(*) AS frequency
    FROM (SELECT group_id, unnest(w) AS item_id FROM sentences_of_groups JOIN numbered USING (grouping))
    WHERE item_id > 0
    GROUP BY group_id, item_id
)
SELECT grouping, group_id, documents, item_id, frequency
FROM counted
JOIN numbered USING (group_id);

-- The chance that a type of this frequency is among k of n words drawn without replacement.
CREATE MACRO chance_in_sample(frequency, k, n) AS
1 - list_product(list_transform(range(least(frequency, k)), lambda i: greatest(1 - greatest(frequency, k) / (n - i), 0)));

-- A number as it is, and a date as years and their fraction.
CREATE MACRO as_number(value) AS
CASE
    WHEN typeof(value) IN ('VARCHAR', 'BOOLEAN') THEN error('Only numbers and dates have an order and steps. Choose another column.')
    WHEN typeof(value) IN ('DATE', 'TIMESTAMP')
        THEN year(value::VARCHAR::TIMESTAMP) + (dayofyear(value::VARCHAR::TIMESTAMP) - 1) / 366
    ELSE value::VARCHAR::DOUBLE
END;

CREATE MACRO bin_of(value, step) AS floor(as_number(value) / step)::BIGINT * step;

CREATE MACRO group_labels(names, within) AS TABLE
SELECT grouping, concat_ws(', ', *COLUMNS(grouping.*)) AS label
FROM (
    SELECT DISTINCT struct_pack(*COLUMNS(column_names(names))) AS grouping
    FROM main.metadata
    WHERE sentence_id IN (SELECT sentence_id FROM subcorpus(within) WHERE word_count > 0)
);

-- SQL for one column a group, given the groups' labels in the order of group_id. A group without a row gets 0.
CREATE MACRO columns_for(labels, value) AS
if(
    len(labels) > 500,
    error('That makes over 500 groups, too many to set side by side.'),
    array_to_string(list_transform(labels, lambda label, group_id: format(
        ', coalesce(min({}) FILTER (group_id = {}), 0) AS "{}"', value, group_id, replace(if(label = '', 'none', label), '"', '""')
    )), '')
);
