-- Lists of any kind of item, in one shape, for comparing.

CREATE MACRO slot_of(frame, rules) AS
CASE
    WHEN len(terms(frame)) > 1 AND len(list_filter(terms(frame), lambda term: term = '*')) = 1 AND '|' NOT IN terms(frame)
        THEN list_position(phrases_of(frame, rules)[1], '*')
    ELSE error('A frame is one or more words and exactly one * for the slot, such as "the * of the".')
END;

CREATE MACRO filler_list(frame, rules, is_literal := false) AS TABLE
WITH book AS MATERIALIZED (FROM codebook(rules)),
found AS (
    FROM plain_hits(if(is_literal, regexp_replace(escaped(frame), '(^| )\\\*( |$)', '\1*\2'), frame), rules)
),
filled AS (
    SELECT document_id, unnest(list_transform(firsts, lambda p: w[p + slot - 1])) AS w1
    FROM placed_hits('found', 'book', rules, 0, 0), range(slot_of(frame, rules), slot_of(frame, rules) + 1) AS only_one(slot)
)
SELECT item AS filler, frequency, documents
FROM tally_items('filled', 'book');

-- A hit is spelled without its marks, unless those are kept.
CREATE MACRO item_rules(rules) AS struct_update(rules, "punctuation" := if(rules['punctuation'] = 'keep', 'keep', 'skip'));

CREATE MACRO spell_hit(item_ids, items) AS
if(item_ids = [], '(marks)', spell_ngram([coalesce(id, 0) FOR id IN item_ids], items));

-- The text of each hit as the rules count it, and its place among the words of its sentence.
CREATE MACRO hit_items(hits, rules) AS TABLE
WITH book AS MATERIALIZED (FROM codebook(rules))
SELECT
    sentence_id,
    document_id,
    unnest(firsts) AS place,
    unnest(list_transform(firsts, lambda p, i: list_select(w, range(p, lasts[i] + 1)))) AS item_ids
FROM placed_hits(hits, 'book', rules, 0, 0);

-- At least the items that reach min_frequency in the whole corpus, each with its true counts in the subcorpus.
-- For fillers, which is their frame; for hits, their search; for frames, their slots.
CREATE MACRO item_list(kind, rules, n, which, min_frequency) AS TABLE
WITH of_ngrams AS (
    SELECT ngram AS item, frequency, documents
    FROM ngram_list(rules, n, if(n = 1, 1, min_frequency), in_whole := true)
),
of_frames AS (
    SELECT listed.frame AS item, frequency, documents
    FROM frame_list(rules, n, min_frequency, which, in_whole := true) AS listed
),
of_fillers AS (SELECT filler AS item, frequency, documents FROM filler_list(which, rules)),
found AS (FROM hits(which, rules)),
of_hits AS (
    SELECT spell_hit(item_ids, (SELECT items FROM codebook(rules))) AS item, frequency, documents
    FROM (
        SELECT item_ids, count(*) AS frequency, count(DISTINCT document_id) AS documents
        FROM hit_items('found', item_rules(rules))
        GROUP BY item_ids
    )
),
of_posgrams AS (SELECT posgram AS item, frequency, documents FROM posgram_list(rules, n, 1)),
of_chargrams AS (SELECT chargram AS item, frequency, documents FROM chargram_list(rules, n, 1)),
of_triples AS (
    SELECT
        format('subject:{} verb:{} object:{}', coalesce(subject, '?'), verb, coalesce(object, '?')) AS item,
        count(*) AS frequency,
        count(DISTINCT document_id) AS documents
    FROM parsed('main.triples', rules['within'])
    GROUP BY item
)
FROM query_table('of_' || kind);

CREATE MACRO document_count(within) AS (SELECT count(DISTINCT document_id) FROM subcorpus(within) WHERE word_count > 0);

-- One side of a comparison.
CREATE MACRO sized_list(kind, rules, n, which, min_frequency) AS TABLE
SELECT listed.*, sizes.*
FROM (SELECT corpus_size(rules) AS size, document_count(rules['within']) AS document_count) AS sizes
-- As constants, the arguments plan faster.
LEFT JOIN query(format(
    'FROM item_list({}, {}, {}, {}, {})', quoted(kind), rules_sql(rules), coalesce(n, 1), quoted(which), min_frequency
)) AS listed ON true;

CREATE MACRO all_but(condition) AS 'NOT coalesce((' || condition || chr(10) || '), false)';
