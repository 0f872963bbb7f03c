-- Counting works on integers. An item is whatever the rules count: a word, a lemma, a tag or a word/tag.

CREATE MACRO item_of(form, word, lemma, tag, rules) AS
CASE rules['attribute']
    WHEN 'word' THEN if(rules['case_sensitive'], normalise(form), word)
    WHEN 'lemma' THEN fold(coalesce(lemma, form), rules['case_sensitive'])
    WHEN 'tag' THEN replace(tag, ' ', chr(160))
    WHEN 'upos' THEN upos
    WHEN 'word/tag' THEN if(rules['case_sensitive'], normalise(form), word) || '/' || replace(tag, ' ', chr(160))
END;

CREATE MACRO lacking(annotation) AS
'This corpus has no ' || annotation || '. Build it with --annotate MODEL, such as en_core_web_sm, or from annotated text.';

CREATE MACRO type_items(rules) AS TABLE
WITH entries AS (
    SELECT
        type_id,
        frequency,
        upos,
        is_word OR rules['punctuation'] = 'keep' AS is_counted,
        item_of(form, word, lemma, tag, rules) AS item
    FROM main.lexicon
)
FROM query_table(CASE
    WHEN rules['attribute'] IN ('tag', 'upos', 'word/tag') AND NOT setting('has_tags') THEN error(lacking('part-of-speech tags'))
    WHEN rules['attribute'] = 'upos' AND NOT setting('has_upos') THEN error(lacking('universal part-of-speech tags'))
    WHEN rules['attribute'] = 'lemma' AND NOT setting('has_lemmas') THEN error(lacking('lemmas'))
    ELSE 'entries'
END);

-- One row of three lists. item_ids[type_id] is a lexicon entry's item: -1 for a mark that is not counted,
-- NULL for a word that lacks the attribute. items[item_id] and frequencies[item_id] describe the item.
-- Ids follow frequency in the whole corpus, so all subcorpora share them.
CREATE MACRO compile_codebook(rules) AS TABLE
WITH entries AS (
    FROM type_items(rules)
),
numbered AS (
    SELECT
        item,
        sum(frequency)::BIGINT AS frequency,
        row_number() OVER (ORDER BY sum(frequency) DESC, item)::INTEGER AS item_id
    FROM entries
    WHERE is_counted AND item IS NOT NULL
    GROUP BY item
)
SELECT
    (SELECT list(if(is_counted, item_id, -1) ORDER BY type_id) FROM entries LEFT JOIN numbered USING (item)) AS item_ids,
    list(item ORDER BY item_id) AS items,
    list(frequency ORDER BY item_id) AS frequencies
FROM numbered;

CREATE MACRO has_stored_codebook(rules) AS
rules['attribute'] = 'word'
AND NOT rules['case_sensitive']
AND (rules['punctuation'] = 'keep') = (setting('punctuation') = 'keep');

CREATE MACRO codebook(rules) AS TABLE
WITH stored AS (FROM packed.codebook),
compiled AS (FROM compile_codebook(rules))
FROM query_table(if(has_stored_codebook(rules), 'stored', 'compiled'));

-- The codebook as rows, to join with. Words that it leaves out are item 0.
CREATE MACRO counted_types(book) AS TABLE
FROM (SELECT generate_subscripts(item_ids, 1) AS type_id, coalesce(unnest(item_ids), 0) AS w1 FROM query_table(book))
WHERE w1 >= 0;

-- A sentence as item ids. A mark stays in it as -1 and so breaks n-grams, unless the rules skip marks.
CREATE MACRO without_skipped(ids, rules) AS
if(rules['punctuation'] = 'skip', list_filter(ids, lambda id: id IS DISTINCT FROM -1), ids);

CREATE MACRO encode_sentence(type_ids, item_ids, rules) AS without_skipped(list_select(item_ids, type_ids), rules);

CREATE MACRO encoded_sentences(book, rules) AS TABLE
SELECT sentence_id, document_id, encode_sentence(type_ids, (SELECT item_ids FROM query_table(book)), rules) AS w
FROM subcorpus(rules['within']);

CREATE MACRO spell_ngram(word_ids, items) AS joined(list_select(items, word_ids), ' ');

-- In a frame, id 0 is the slot, written *. A token that is itself an asterisk gains a backslash.
CREATE MACRO escape_asterisk(item) AS if(ends_with(item, '*') AND ltrim(item, '\') = '*', '\' || item, item);

CREATE MACRO spell_frame(word_ids, items) AS
joined(list_transform(list_select(items, word_ids), lambda item: coalesce(escape_asterisk(item), '*')), ' ');

CREATE MACRO open_slot(word_ids, slot) AS list_transform(word_ids, lambda word_id, place: if(place = slot, 0, word_id));

-- Each item's frequency and rank in the subcorpus, as lists by item id. Ties rank alphabetically.
CREATE MACRO item_statistics(rules) AS TABLE
WITH book AS (FROM codebook(rules)),
whole AS (
    SELECT frequencies, range(1, len(frequencies) + 1) AS ranks
    FROM book
),
counted AS (
    SELECT (SELECT item_ids FROM book)[type_id] AS item_id, sum(frequency)::BIGINT AS frequency
    FROM type_counts(rules['within'])
    GROUP BY item_id
),
ranked AS (
    SELECT item_id, frequency, row_number() OVER (ORDER BY frequency DESC NULLS LAST, item) AS rank
    FROM (SELECT unnest(items) AS item, generate_subscripts(items, 1) AS item_id FROM book)
    LEFT JOIN counted USING (item_id)
),
part AS (
    SELECT list(coalesce(frequency, 0) ORDER BY item_id) AS frequencies, list(rank ORDER BY item_id) AS ranks
    FROM ranked
)
FROM query_table(if(rules['within'] IS NULL, 'whole', 'part'));
