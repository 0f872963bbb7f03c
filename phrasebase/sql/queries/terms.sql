/*
summary = "List a subject's terms: the nouns and noun phrases that are typical of it, each with an example."
title = "Terms"
purpose = "Find phrases"
rank = 4
usual = ["min_words", "matching"]
plot = ["bars", "score"]
brief = ["term", "frequency", "documents", "alone", "score"]
examples = ['terms DB --within "year > 2000"', 'terms DB --min-words 2 --matching "tax*"']

[parameters.against]
type = "reference"
help = "General language to compare with: a subcorpus, another corpus file, or a word list. By default the rest of the corpus, if there is any."

[parameters.attribute]
choices = ["word", "lemma"]

[parameters.min_words]
type = "integer"
minimum = 1
maximum = 4
default = 1
help = "The shortest term to list. The longest has four words."

[parameters.rules]
otherwise = "rules($target, $attribute, $case_sensitive, 'break')"
*/
WITH book AS MATERIALIZED (
    FROM codebook($rules)
),
classes AS MATERIALIZED (
    SELECT list(class ORDER BY type_id) AS by_type
    FROM term_classes()
),
classed AS (
    -- Windows carry one value along. The least of these is the sentence that is nearest to 15 words, as an example.
    SELECT
        (abs(word_count - 15)::BIGINT << 40) + sentence_id AS document_id,
        [0] || type_ids AS w,
        ['x'] || list_select((SELECT by_type FROM classes), type_ids) AS v
    FROM subcorpus($rules['within'])
),
runs AS (
    SELECT document_id, v1 = 'D' AS has_article, [w2, w3, w4, w5] AS type_ids, concat(v2, v3, v4, v5, v6) AS shape
    FROM windows('classed', 6, paired := true)
    WHERE v1 NOT IN ('A', 'N') AND v2 IN ('A', 'N')
),
shapes AS (
    SELECT shape, size
    FROM (SELECT DISTINCT shape FROM runs), range($min_words, 5) AS sizes(size)
    WHERE size <= length(shape) AND regexp_full_match(shape[:size], noun_phrase_pattern()) AND shape[size + 1] NOT IN ('A', 'N')
),
spellings AS (
    SELECT list_resize(type_ids, size) AS type_ids, count(*) AS times, count_if(has_article) AS articles, min(document_id) AS example
    FROM runs
    JOIN shapes USING (shape)
    GROUP BY ALL
),
standing_alone AS (
    SELECT
        word_ids,
        sum(times)::BIGINT AS alone,
        sum(articles) AS articles,
        arg_min(type_ids, (-times, type_ids)) AS type_ids,
        min(example) & ((1::BIGINT << 40) - 1) AS sentence_id
    FROM (SELECT *, list_select((SELECT item_ids FROM book), type_ids) AS word_ids FROM spellings)
    GROUP BY word_ids
),
counted AS (
    FROM ngram_list($rules, 1, $min_frequency)
    UNION ALL FROM ngram_list($rules, 2, $min_frequency)
    UNION ALL FROM ngram_list($rules, 3, $min_frequency)
    UNION ALL FROM ngram_list($rules, 4, $min_frequency)
),
counted_reference AS (
    SELECT *, 0 AS unlisted
    FROM sized_list('ngrams', with_subcorpus($rules, $reference), 1, NULL, 1)
),
in_reference AS MATERIALIZED (
    FROM query_table(if($against LIKE 'table:%', $against[7:], 'counted_reference'))
),
compared AS (
    SELECT word_ids[1] AS word_id, log2(simple_maths(ours.frequency, corpus_size($rules), coalesce(theirs.frequency, 0), q, 20)) AS bits
    FROM ngram_list($rules, 1, $min_frequency) AS ours
    LEFT JOIN in_reference AS theirs ON theirs.item = ours.ngram
    CROSS JOIN (SELECT coalesce($reference_size, any_value(size)) AS q FROM in_reference)
),
not_compared AS (
    SELECT 0 AS word_id, 0 AS bits
),
typicality AS (
    SELECT word_ids, steady_sum(coalesce(bits, 0)) / count(*) AS bits
    FROM (SELECT word_ids, unnest(word_ids) AS word_id FROM standing_alone WHERE alone >= 2)
    LEFT JOIN query_table(if($reference IS NULL, 'not_compared', 'compared')) USING (word_id)
    GROUP BY word_ids
),
ranked AS MATERIALIZED (
    SELECT *, term_score(len(word_ids), alone, articles, documents, bits) AS score
    FROM counted
    JOIN standing_alone USING (word_ids)
    JOIN typicality USING (word_ids)
    WHERE documents >= $min_documents AND matches(ngram, $pattern)
    ORDER BY score DESC, ngram
    LIMIT nullif($top, 0)
),
forms AS MATERIALIZED (
    SELECT list(form ORDER BY type_id) AS own, list(coalesce(contraction, form) ORDER BY type_id) AS written
    FROM main.lexicon
),
shown AS (
    SELECT sentence_id, document, tidy(running_text(list_select((SELECT written FROM forms), type_ids), spaces), spaces) AS example
    FROM (FROM packed.sentences WHERE sentence_id IN (SELECT sentence_id FROM ranked))
    JOIN main.documents USING (document_id)
)
SELECT joined(list_select((SELECT own FROM forms), type_ids), ' ') AS term, frequency, documents, alone, score, example, document
FROM ranked
JOIN shown USING (sentence_id)
ORDER BY score DESC, ngram
