-- Each list comes from its stored table when that holds the whole answer, and otherwise from the text.
-- Only the CTE that query_table names is run.
--
-- With in_whole, min_frequency is asked of the whole corpus and not of the subcorpus, and rarer items may come
-- too. That is what one side of a comparison needs: its true count of whatever the other side lists.
-- wanted names a table of word_ids. Other n-grams may then be left out, which spares counting them.

CREATE MACRO ngram_list(rules, n, min_frequency, tags := NULL, in_whole := false, wanted := NULL) AS TABLE
WITH stored AS (
    SELECT ngram, frequency, documents, word_ids
    FROM main.ngrams
    WHERE ngrams.n = n AND frequency >= min_frequency
),
book AS MATERIALIZED (FROM codebook(rules)),
encoded AS MATERIALIZED (FROM encoded_sentences('book', rules)),
every_window AS NOT MATERIALIZED (FROM windows('encoded', n)),
recurring_windows AS (FROM recurring('every_window', n, min_frequency)),
listed_windows AS (FROM among('every_window', n, coalesce(wanted, 'stored'))),
tagged_windows AS (FROM windows_tagged(tags, rules, n)),
single_items AS (FROM item_blocks('book', rules['within'])),
counted_items AS (
    SELECT (SELECT items FROM book)[w1] AS ngram, frequency, documents, word_ids
    FROM sum_blocks('single_items', 1, if(in_whole, 1, min_frequency))
    WHERE w1 > 0
),
counted AS (
    SELECT spell_ngram(word_ids, (SELECT items FROM book)) AS ngram, frequency, documents, word_ids
    FROM tally(
        CASE
            WHEN tags IS NOT NULL THEN 'tagged_windows'
            WHEN wanted IS NOT NULL THEN 'listed_windows'
            WHEN n = 2 THEN 'every_window'
            WHEN is_listed(rules, n, min_frequency) THEN 'listed_windows'
            WHEN in_whole THEN 'every_window'
            ELSE 'recurring_windows'
        END,
        n,
        if(in_whole, 1, min_frequency)
    )
)
FROM query_table(CASE
    WHEN tags IS NOT NULL THEN 'counted'
    WHEN is_stored(rules, n, min_frequency) THEN 'stored'
    WHEN n = 1 THEN 'counted_items'
    ELSE 'counted'
END);

-- Sentences under two sets of rules at once, as the lists w and v.
CREATE MACRO paired_sentences(w_rules, v_rules) AS TABLE
SELECT
    document_id,
    encode_sentence(type_ids, (SELECT item_ids FROM codebook(w_rules)), w_rules) AS w,
    encode_sentence(type_ids, (SELECT item_ids FROM codebook(v_rules)), v_rules) AS v
FROM subcorpus(w_rules['within']);

-- The windows whose tags match a pattern.
CREATE MACRO windows_tagged(tags, rules, n) AS TABLE
WITH paired AS (FROM paired_sentences(rules, with_attribute(rules, 'tag'))),
with_tags AS (
    SELECT *, [*COLUMNS(first_columns(n, 'v'))] AS tag_ids
    FROM windows('paired', n, paired := true)
    WHERE COLUMNS(first_columns(n, 'v')) > 0
),
sequences AS (
    SELECT tag_ids, spell_ngram(tag_ids, (SELECT items FROM codebook(with_attribute(rules, 'tag')))) AS posgram
    FROM (SELECT DISTINCT tag_ids FROM with_tags)
)
FROM with_tags
WHERE looked_up(tag_ids IN (SELECT tag_ids FROM sequences WHERE matches(posgram, wildcard_regex(tags, with_attribute(rules, 'tag')))));

CREATE MACRO slots_of(n, slots := 'all') AS if(slots = 'inner' AND n > 2, range(2, n), range(1, n + 1));

CREATE MACRO frame_list(rules, n, min_frequency, slots := 'all', variant_floor := 1, in_whole := false) AS TABLE
WITH stored AS (
    SELECT frame, slot, frequency, variants, documents, predictability, entropy, word_ids
    FROM main.phrase_frames
    WHERE phrase_frames.n = n AND frequency >= min_frequency AND slot BETWEEN slots_of(n, slots)[1] AND slots_of(n, slots)[-1]
),
book AS MATERIALIZED (FROM codebook(rules)),
encoded AS MATERIALIZED (FROM encoded_sentences('book', rules)),
every_window AS NOT MATERIALIZED (FROM windows('encoded', n)),
-- kfNgram's way: frames made only of the n-grams that reach a floor of their own.
frequent_variants AS (
    FROM every_window
    WHERE looked_up([*COLUMNS(first_columns(n))] IN (SELECT word_ids FROM tally_frequencies('every_window', n, variant_floor)))
),
opened AS NOT MATERIALIZED (
    FROM open_slots(if(variant_floor > 1, 'frequent_variants', 'every_window'), slots_of(n, slots))
),
recurring_frames AS (FROM recurring('opened', n, min_frequency)),
listed_frames AS (FROM among('opened', n, 'stored')),
with_variants AS (
    FROM tally_variants(
        if(is_listed(rules, n, min_frequency) AND setting('frames'), 'listed_frames', 'recurring_frames'), n, min_frequency
    )
),
without_variants AS (
    FROM tally(if(is_listed(rules, n, min_frequency) AND setting('frames'), 'listed_frames', 'opened'), n, 1)
),
counted AS (
    SELECT spell_frame(word_ids, (SELECT items FROM book)) AS frame, list_position(word_ids, 0) AS slot, *
    FROM query_table(if(in_whole, 'without_variants', 'with_variants'))
)
FROM query_table(CASE
    WHEN n < 2 THEN error('A phrase-frame has at least two places. Give n as 2 or more.')
    WHEN is_stored(rules, n, min_frequency) AND setting('frames') AND variant_floor <= 1 THEN 'stored'
    ELSE 'counted'
END);

CREATE MACRO tally_posgrams(sentences, n, floor) AS TABLE
WITH tag_windows AS (
    SELECT document_id, COLUMNS(first_columns(n)), row(*COLUMNS(first_columns(n, 'v'))) AS variant
    FROM windows(sentences, n, paired := true)
    WHERE COLUMNS(first_columns(n)) > 0
),
likely_tags AS (FROM recurring('tag_windows', n, floor))
FROM tally_variants(if(n > 3, 'likely_tags', 'tag_windows'), n, floor);

CREATE MACRO posgram_list(rules, n, min_frequency) AS TABLE
WITH stored AS (
    SELECT posgram, frequency, variants, documents
    FROM main.pos_grams
    WHERE pos_grams.n = n AND frequency >= min_frequency
),
with_words AS (FROM paired_sentences(with_attribute(rules, 'tag'), rules)),
counted AS (
    SELECT spell_ngram(word_ids, (SELECT items FROM codebook(with_attribute(rules, 'tag')))) AS posgram, frequency, variants, documents
    FROM tally_posgrams('with_words', n, min_frequency)
)
FROM query_table(if(is_stored(rules, n, min_frequency) AND setting('has_tags'), 'stored', 'counted'));

CREATE MACRO chargram_list(rules, n, min_frequency) AS TABLE
WITH stored AS (
    SELECT chargram, frequency, documents
    FROM main.chargrams
    WHERE chargrams.n = n AND frequency >= min_frequency
),
book AS MATERIALIZED (FROM codebook(rules)),
single_items AS (FROM item_blocks('book', rules['within'])),
counted AS (FROM tally_chargrams('single_items', 'book', n, min_frequency))
FROM query_table(if(is_stored(rules, n, min_frequency), 'stored', 'counted'));
