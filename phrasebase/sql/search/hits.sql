-- Hits are one row for each sentence that has any: sentence_id, document_id, first_position, type_ids,
-- and the lists starts and stops, which give each hit's first and last place in the sentence.

CREATE MACRO quoted(text) AS coalesce('''' || replace(text, '''', '''''') || '''', 'NULL');

CREATE MACRO bit_of(test) AS
1::HUGEINT << if(test <= 125, test, error('A search can have up to 125 different terms. Join alternatives into one, as in a|b|c.'));

-- Patterns are matched against the lexicon, never against the tokens. The outcome is one mask for each
-- lexicon entry, in which bit k says that it passes the k-th test. Bit 0 says that it is looked through.
CREATE MACRO type_masks(entries, tests) AS TABLE
FROM query(
    'SELECT list((' || joined(
        list_transform(tests, lambda test, k: format('if({}, {}, 0)', test, bit_of(k - 1))), ' | '
    ) || ')::' || CASE WHEN len(tests) <= 8 THEN 'UTINYINT' WHEN len(tests) <= 62 THEN 'BIGINT' ELSE 'HUGEINT' END
    || ' ORDER BY type_id) AS masks FROM ' || entries
);

CREATE MACRO bits_of(tests) AS coalesce(list_bit_or(list_transform(tests::INTEGER[], lambda k: bit_of(k))), 0);

-- The same ids, but DuckDB now expects hardly any. So it takes them first, and reads only the blocks that can have them.
CREATE MACRO few(source) AS TABLE
SELECT unnest(ids) AS id FROM (SELECT list(id) AS ids FROM query_table(source));

-- The sentences in which every test of at least one of the sequences is passed by some token.
CREATE MACRO masked_sentences(masks, sequences, within) AS TABLE
WITH needed AS (SELECT unnest(if(len(sequences) = 1, list_distinct(sequences[1]), []))::INTEGER AS test),
passing AS MATERIALIZED (
    SELECT test, type_id
    FROM (SELECT unnest(book.masks) AS mask, generate_subscripts(book.masks, 1) AS type_id FROM query_table(masks) AS book)
    JOIN needed ON mask & (1::HUGEINT << test) > 0
    WHERE mask > 1
),
-- The test whose commonest entry is rarest picks the sentences: by the index, if all its entries are there.
rarest AS MATERIALIZED (
    SELECT coalesce(max(first_id) >= setting('first_rare'), false) AS is_indexed, arg_max(test, first_id) AS test, arg_max(ids, first_id) AS ids
    FROM (
        SELECT test, coalesce(min(type_id), setting('first_rare')) AS first_id, if(count(*) <= 4, min(type_id, 4), [])::INTEGER[] AS ids
        FROM needed
        LEFT JOIN passing USING (test)
        GROUP BY test
    )
),
rare_types AS (SELECT type_id AS id FROM passing JOIN rarest USING (test) WHERE is_indexed),
no_index AS (SELECT 0 AS type_id, 0 AS sentence_id),
posted AS (
    SELECT sentence_id AS id
    FROM query_table(if(setting('first_rare') IS NULL, 'no_index', 'packed.postings'))
    WHERE type_id IN (FROM few('rare_types'))
),
likely AS (
    SELECT sentence_id, document_id, first_position, type_ids
    FROM subcorpus(within)
    -- The idle test keeps DuckDB from sharing one full scan between the two branches.
    WHERE sentence_id % 2 < 2 AND sentence_id IN (FROM few('posted'))
    UNION ALL
    -- Otherwise all are read. Looking for an id is seven times as fast as masking, so a word's few entries are looked for first.
    SELECT sentence_id, document_id, first_position, type_ids
    FROM subcorpus(within), (SELECT ids FROM rarest WHERE NOT is_indexed)
    WHERE CASE
        WHEN ids[1] IS NULL OR list_contains(type_ids, ids[1]) THEN true
        ELSE coalesce(list_contains(type_ids, ids[2]) OR list_contains(type_ids, ids[3]) OR list_contains(type_ids, ids[4]), false)
    END
),
masked AS (
    SELECT *, list_select((SELECT book.masks FROM query_table(masks) AS book), type_ids) AS token_masks
    FROM likely
)
FROM query('FROM (SELECT *, list_bit_or(token_masks) AS passed FROM masked) WHERE ' || joined(
    list_transform(sequences, lambda tests: format('passed & {0} = {0}', bits_of(tests))), ' OR '
));

-- For the sequences [[1, 2], [3]], the length of the first that matches at place p of the masks m:
--     CASE WHEN m[p + 0] & 2 > 0 AND m[p + 1] & 4 > 0 THEN 2 WHEN m[p + 0] & 8 > 0 THEN 1 END
CREATE MACRO length_at(sequences) AS
'CASE ' || joined(list_transform(sequences, lambda tests: format(
    'WHEN {} THEN {}',
    joined(list_transform(tests, lambda k, step: format('m[p + {}] & {} > 0', step - 1, bit_of(k))), ' AND '),
    len(tests)
)), ' ') || ' END';

CREATE MACRO sequence_hits(masks, sequences, within, skips := false) AS TABLE
WITH candidates AS (
    SELECT
        *,
        list_filter(range(1, len(token_masks) + 1), lambda p: token_masks[p] & 1 = 0) AS places,
        if(skips, list_select(token_masks, places), token_masks) AS m
    FROM masked_sentences(masks, sequences, within)
),
matched AS (
    -- Unnesting drops the sentences without a match. A WHERE would be pushed down, and match everything twice.
    FROM query(format(
        'SELECT *, list_transform(firsts, lambda p: p + {0} - 1) AS lasts FROM (SELECT *, unnest(list_filter('
        || '[list_filter(range(1, len(m) + 1), lambda p: {0} IS NOT NULL)], lambda found: found <> [])) AS firsts FROM candidates)',
        length_at(sequences)
    ))
)
SELECT
    sentence_id,
    document_id,
    first_position,
    type_ids,
    if(skips, list_select(places, firsts), firsts) AS starts,
    if(skips, list_select(places, lasts), lasts) AS stops
FROM matched;

-- Hits one a row, and back again.
CREATE MACRO each_hit(hits) AS TABLE
SELECT sentence_id, document_id, first_position + unnest(starts) - 1 AS position, first_position + unnest(stops) - 1 AS last_position
FROM query_table(hits);

CREATE MACRO gathered(spans, within) AS TABLE
WITH by_sentence AS (
    SELECT sentence_id, list_sort(list((position, last_position))) AS bounds
    FROM query_table(spans)
    GROUP BY sentence_id
)
SELECT
    sentence_id,
    document_id,
    first_position,
    type_ids,
    list_transform(bounds, lambda bound: bound[1] - first_position + 1) AS starts,
    list_transform(bounds, lambda bound: bound[2] - first_position + 1) AS stops
FROM subcorpus(within)
JOIN by_sentence USING (sentence_id);
