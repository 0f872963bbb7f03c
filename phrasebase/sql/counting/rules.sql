-- What to count, and where: the four choices that every query takes, as one value.
CREATE MACRO rules(within := NULL, attribute := 'word', case_sensitive := false, punctuation := NULL) AS {
    'within': within::VARCHAR,
    'attribute': attribute,
    'case_sensitive': case_sensitive,
    'punctuation': coalesce(punctuation, setting('punctuation'))
};

CREATE MACRO with_attribute(rules, attribute) AS struct_update(rules, "attribute" := attribute);

CREATE MACRO with_subcorpus(rules, within) AS struct_update(rules, "within" := within::VARCHAR);

-- Whether the stored lists have every item that can reach min_frequency, if only with whole-corpus counts.
CREATE MACRO is_listed(rules, n, min_frequency) AS
rules['attribute'] = 'word'
AND NOT rules['case_sensitive']
AND rules['punctuation'] = setting('punctuation')
AND n <= setting('max_n')
AND greatest(min_frequency, 1) >= setting('floor');

-- Whether a stored table holds the whole answer. Where it does not, the answer is counted from the text.
CREATE MACRO is_stored(rules, n, min_frequency) AS rules['within'] IS NULL AND is_listed(rules, n, min_frequency);

-- The packed sentences that meet a condition on the metadata view, all of them for NULL; and any further columns.
CREATE MACRO subcorpus_with(more_columns, within) AS TABLE
FROM query(
    'SELECT sentence_id, document_id, COLUMNS(''^_(.*)'') AS ''\1''' || more_columns
    || ' FROM packed.described AS metadata WHERE (' || coalesce(within, 'true') || chr(10) || ')'
);

CREATE MACRO subcorpus(within) AS TABLE
WITH part AS (FROM subcorpus_with('', within))
FROM query_table(if(within IS NULL, 'packed.sentences', 'part'));

-- Counts of lexicon entries in sentences that are dealt into parts, given how many sentences each document has in each.
-- Whole documents have their counts stored, so only the sentences of the others are read.
CREATE MACRO type_counts_by_part(pieces, dealt) AS TABLE
WITH coverage AS MATERIALIZED (
    SELECT document_id, part, piece.sentences = sentence_count AS is_whole
    FROM query_table(pieces) AS piece
    JOIN main.documents USING (document_id)
),
of_others AS (
    SELECT sentence_id, part
    FROM query_table(dealt)
    JOIN (FROM coverage WHERE NOT is_whole) USING (document_id, part)
)
SELECT part, document_id, type_id, frequency
FROM packed.document_types
JOIN (FROM coverage WHERE is_whole) USING (document_id)
UNION ALL
SELECT part, document_id, unnest(type_ids), 1
FROM packed.sentences
JOIN of_others USING (sentence_id);

CREATE MACRO type_counts(within) AS TABLE
WITH one_part AS NOT MATERIALIZED (SELECT sentence_id, document_id, 1 AS part FROM subcorpus(within)),
taken AS (SELECT document_id, part, count(*) AS sentences FROM one_part GROUP BY ALL),
of_part AS (SELECT document_id, type_id, frequency FROM type_counts_by_part('taken', 'one_part'))
FROM query_table(if(within IS NULL, 'packed.document_types', 'of_part'));

-- N: the number of words, marks included where they are kept.
CREATE MACRO size_of(token_count, word_count, rules) AS if(rules['punctuation'] = 'keep', token_count, word_count);

CREATE MACRO corpus_size(rules) AS (
    WITH whole AS (FROM main.documents),
    part AS (FROM subcorpus(rules['within']))
    SELECT coalesce(
        sum(size_of(token_count, word_count, rules))::BIGINT,
        error('The subcorpus is empty: no text meets the condition ' || coalesce(rules['within'], 'true'))
    )
    FROM query_table(if(rules['within'] IS NULL, 'whole', 'part'))
);

CREATE MACRO per_million(frequency, size) AS frequency * 1e6 / size;
