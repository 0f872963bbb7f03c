-- What occurs with the hits, in any unit of text, and how often it occurs at all.

CREATE MACRO is_relation(unit) AS unit NOT IN ('window', 'before', 'after', 'sentence', 'document');

-- Windows look through marks by default. The word before or after follows the rule for n-grams.
CREATE MACRO context_rules(within, attribute, case_sensitive, punctuation, unit) AS
rules(within, attribute, case_sensitive, coalesce(punctuation, if(unit IN ('before', 'after'), NULL, 'skip')));

-- A tally of single items, by their text. Words that the book leaves out make one row with no item.
CREATE MACRO tally_items(source, book) AS TABLE
SELECT (SELECT items FROM query_table(book))[w1] AS item, frequency, documents
FROM tally(source, 1, 1);

-- In how many of these sentences, or of their documents, each item occurs.
CREATE MACRO tally_units(sentences, book, unit) AS TABLE
WITH encoded AS (
    SELECT document_id, list_select((SELECT item_ids FROM query_table(book)), type_ids) AS w
    FROM query_table(sentences)
),
single_items AS (
    SELECT document_id, unnest(if(unit = 'sentence', list_distinct(w), w)) AS w1
    FROM encoded
)
SELECT item, if(unit = 'sentence', frequency, documents) AS frequency, documents
FROM tally_items('single_items', book);

-- Counts of grammatical partners by their text. A verb takes its particle and preposition along.
CREATE MACRO spelled_partners(source, book) AS TABLE
SELECT *, prefix || (SELECT items FROM query_table(book))[greatest(item_id, 0)] || suffix AS item
FROM (SELECT *, (SELECT item_ids FROM query_table(book))[partner_type_id] AS item_id FROM query_table(source));

CREATE MACRO partners_of(hits, book, within) AS TABLE
WITH of_hits AS (
    FROM parsed('main.relations', within)
    WHERE position IN (SELECT unnest(range(position, last_position + 1)) FROM each_hit(hits))
),
by_document AS (SELECT relation, partner_type_id, prefix, suffix, document_id, count(*) AS times FROM of_hits GROUP BY ALL)
SELECT relation, item, sum(times)::BIGINT AS frequency, count(DISTINCT document_id) AS documents
FROM spelled_partners('by_document', book)
GROUP BY ALL;

CREATE MACRO all_partners(book, within) AS TABLE
WITH by_entry AS (SELECT relation, partner_type_id, prefix, suffix, count(*) AS times FROM parsed('main.relations', within) GROUP BY ALL)
SELECT relation, item, sum(times)::BIGINT AS frequency
FROM spelled_partners('by_entry', book)
GROUP BY ALL;

CREATE MACRO cooccurrences(hits, book, rules, unit, before, after) AS TABLE
WITH placed AS (FROM placed_hits(hits, book, rules, before, after)),
in_windows AS (FROM window_positions('placed')),
adjacent AS (
    SELECT document_id, unnest(if(unit = 'before', [w[p - 1] FOR p IN firsts], [w[p + 1] FOR p IN lasts])) AS w1
    FROM placed
),
by_position AS (FROM tally_items(if(unit = 'window', 'in_windows', 'adjacent'), book)),
in_documents AS (
    FROM subcorpus(rules['within'])
    WHERE document_id IN (SELECT DISTINCT document_id FROM query_table(hits))
),
by_unit AS (FROM tally_units(if(unit = 'sentence', hits, 'in_documents'), book, unit)),
by_relation AS (SELECT item, frequency, documents FROM partners_of(hits, book, rules['within']) WHERE relation = unit)
FROM query_table(CASE
    WHEN unit <> 'window' AND (before <> 5 OR after <> 5) THEN error('Only a window has a span to the left and right.')
    WHEN before + after = 0 THEN error('The window is empty. Give it a span to the left or right.')
    WHEN is_relation(unit) THEN 'by_relation'
    WHEN unit IN ('sentence', 'document') THEN 'by_unit'
    ELSE 'by_position'
END);

-- Each item's count in the whole subcorpus, in the same units.
CREATE MACRO unit_totals(book, rules, unit, tags) AS TABLE
WITH every_sentence AS (FROM subcorpus(rules['within'])),
single_items AS (FROM item_blocks(book, rules['within'])),
stored AS (SELECT word AS item, if(unit = 'document', documents, frequency) AS frequency FROM main.words),
by_position AS (
    SELECT (SELECT items FROM query_table(book))[w1] AS item, frequency
    FROM sum_blocks('single_items', 1, 1)
),
by_unit AS (SELECT item, frequency FROM tally_units('every_sentence', book, unit)),
by_relation AS (SELECT item, frequency FROM all_partners(book, rules['within']) WHERE relation = unit)
FROM query_table(CASE
    WHEN is_relation(unit) THEN 'by_relation'
    WHEN unit <> 'sentence' AND tags IS NULL AND rules['within'] IS NULL AND has_stored_codebook(rules) THEN 'stored'
    WHEN unit IN ('sentence', 'document') THEN 'by_unit'
    ELSE 'by_position'
END);

-- A node's own tokens are in no window, so they are no part of the corpus that the windows are drawn from.
CREATE MACRO totals_around(hits, book, rules, unit, tags) AS TABLE
WITH whole AS (FROM unit_totals(book, rules, unit, tags)),
in_nodes AS (FROM node_positions(hits, book)),
without_nodes AS (
    SELECT whole.item, whole.frequency - coalesce(nodes.frequency, 0) AS frequency
    FROM whole
    LEFT JOIN tally_items('in_nodes', book) AS nodes ON nodes.item IS NOT DISTINCT FROM whole.item
)
FROM query_table(if(unit = 'window', 'without_nodes', 'whole'));

-- One contingency table for each collocate, ready for with_score.
CREATE MACRO collocation_tables(hits, book, rules, unit, before, after, tags) AS TABLE
WITH together AS MATERIALIZED (FROM cooccurrences(hits, book, rules, unit, before, after)),
totals AS MATERIALIZED (FROM totals_around(hits, book, rules, unit, tags)),
of_positions AS (
    SELECT
        (SELECT sum(frequency) FROM together) AS r,
        (SELECT sum(frequency) FROM totals) AS size
),
of_units AS (
    SELECT
        (SELECT count(DISTINCT if(unit = 'sentence', sentence_id, document_id)) FROM query_table(hits)) AS r,
        (SELECT count(DISTINCT if(unit = 'sentence', sentence_id, document_id)) FROM subcorpus(rules['within'])) AS size
)
SELECT
    item,
    together.documents,
    together.frequency AS o,
    r::BIGINT AS r,
    totals.frequency AS c,
    size::BIGINT AS size,
    if(unit IN ('window', 'before', 'after'), (SELECT sum(len(starts)) FROM query_table(hits)), r)::BIGINT AS dice_r,
    c AS dice_c
FROM together
JOIN totals USING (item)
CROSS JOIN query_table(if(unit IN ('sentence', 'document'), 'of_units', 'of_positions'));
