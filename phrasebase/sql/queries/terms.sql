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
    SELECT list(8 * type_id + instr('DPAN?', class)::INTEGER ORDER BY type_id) AS codes
    FROM term_classes()
),
coded AS (
    -- Windows carry one value along. The least of these is the sentence that is nearest to 15 words, as an example.
    SELECT (abs(word_count - 15)::BIGINT << 40) + sentence_id AS document_id, [0] || list_select((SELECT codes FROM classes), type_ids) || [0, 0, 0, 0] AS w
    FROM subcorpus($rules['within'])
),
-- A token's class is the last octal digit of its code, and five of them make a shape. Which of its beginnings are whole phrases?
shapes AS (
    SELECT shape::INTEGER AS shape, size::INTEGER AS size
    FROM (SELECT shape, joined(['xDPAN???'[1 + (shape >> 3 * k & 7)] FOR k IN range(5)], '') AS classes FROM range(32768) AS every(shape) WHERE shape & 7 IN (3, 4)),
        range($min_words, 5) AS sizes(size)
    WHERE regexp_full_match(classes[:size], noun_phrase_pattern()) AND classes[size + 1] IN ('x', 'D', 'P')
),
runs AS (
    SELECT *, (w2 & 7) + 8 * (w3 & 7) + 64 * (w4 & 7) + 512 * (w5 & 7) + 4096 * (w6 & 7) AS shape
    FROM windows('coded', 6)
    WHERE w1 & 7 < 3 AND w2 & 7 >= 3
),
phrases AS (
    SELECT
        w2 >> 3 AS t1,
        if(size > 1, w3 >> 3, 0) AS t2,
        if(size > 2, w4 >> 3, 0) AS t3,
        if(size > 3, w5 >> 3, 0) AS t4,
        count(*) AS times,
        sum((w1 & 7 = 1)::INTEGER) AS articles,
        min(document_id) AS example
    FROM runs
    JOIN shapes USING (shape)
    GROUP BY ALL
),
spellings AS (
    SELECT [id FOR id IN [t1, t2, t3, t4] IF id > 0] AS type_ids, times, articles, example
    FROM phrases
),
standing_alone AS MATERIALIZED (
    SELECT
        word_ids,
        sum(times)::BIGINT AS alone,
        sum(articles) AS articles,
        arg_min(type_ids, (-times, type_ids)) AS type_ids,
        min(example) & ((1::BIGINT << 40) - 1) AS sentence_id
    FROM (SELECT *, list_select((SELECT item_ids FROM book), type_ids) AS word_ids FROM spellings)
    WHERE NOT is_listed($rules, 4, $min_frequency) OR looked_up(hash(word_ids) IN (SELECT hash(word_ids) FROM main.ngrams WHERE n <= 4))
    GROUP BY word_ids
    HAVING alone >= 2
),
counted AS (
    FROM ngram_list($rules, 1, $min_frequency)
    UNION ALL FROM ngram_list($rules, 2, $min_frequency, wanted := 'standing_alone')
    UNION ALL FROM ngram_list($rules, 3, $min_frequency, wanted := 'standing_alone')
    UNION ALL FROM ngram_list($rules, 4, $min_frequency, wanted := 'standing_alone')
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
    FROM (SELECT word_ids, unnest(word_ids) AS word_id FROM standing_alone)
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
shown AS MATERIALIZED (
    SELECT ranked.*, document, found.type_ids AS example_ids, spaces
    FROM ranked
    JOIN (FROM packed.sentences WHERE sentence_id IN (SELECT sentence_id FROM ranked)) AS found USING (sentence_id)
    JOIN main.documents USING (document_id)
)
SELECT
    joined(list_select((SELECT own FROM forms), type_ids), ' ') AS term,
    frequency,
    documents,
    alone,
    score,
    tidy(running_text(list_select((SELECT written FROM forms), example_ids), spaces), spaces) AS example,
    document
FROM shown
ORDER BY score DESC, ngram
