-- Finding terms: the noun-phrase filter, C-value, and the combined ranking.

-- N for a noun, A for an adjective, P for a preposition. Without universal tags, the usual names of the
-- Penn, Brown, CLAWS and STTS tag sets are recognised.
CREATE MACRO phrase_class(tag, upos) AS
CASE
    WHEN regexp_matches(coalesce(upos, tag), '(?i)^(NOUN|PROPN|SUBST|N[NPRDE]([^G]|$))') THEN 'N'
    WHEN regexp_matches(coalesce(upos, tag), '(?i)^(ADJ|JJ|AJ)') THEN 'A'
    WHEN regexp_matches(coalesce(upos, tag), '(?i)^(ADP|PREP|APPR|PRF|I[NIO]([^T]|$))') THEN 'P'
END;

-- Justeson and Katz's pattern. In the Romance languages an adjective may also come last.
CREATE MACRO noun_phrase_pattern() AS
'([AN]*NP)?[AN]*N' || if(setting('language') IN ('fr', 'es', 'it', 'pt', 'ro', 'ca', 'gl'), 'A*', '');

CREATE MACRO noun_phrase_counts(source, n) AS TABLE
WITH tagged_so AS (
    FROM windows(source, n, paired := true)
    WHERE COLUMNS(first_columns(n, 'v')) IS NOT NULL
        AND regexp_full_match(concat(*COLUMNS(first_columns(n, 'v'))), noun_phrase_pattern())
)
FROM tally_frequencies('tagged_so', n, 1);

-- The rows of a list of n-grams that are tagged as a noun phrase in at least half of their occurrences.
-- They have the length n, or any from 2 to 5.
CREATE MACRO noun_phrases_among(list, rules, n) AS TABLE
WITH book AS (FROM codebook(rules)),
classes AS (
    SELECT list(if(is_word, phrase_class(tag, upos), if(rules['punctuation'] = 'skip', '', NULL)) ORDER BY type_id) AS by_type
    FROM main.lexicon
),
classed AS MATERIALIZED (
    SELECT
        document_id,
        encode_sentence(type_ids, (SELECT item_ids FROM book), rules) AS w,
        [class FOR class IN list_select((SELECT by_type FROM classes), type_ids) IF class IS DISTINCT FROM ''] AS v
    FROM subcorpus(rules['within'])
),
as_phrases AS (
    FROM query(array_to_string(
        [format('FROM noun_phrase_counts(''classed'', {})', size) FOR size IN if(n IS NULL, range(2, 6), [n])], ' UNION ALL '
    ))
),
kept AS (
    FROM query_table(list) AS listed
    SEMI JOIN as_phrases ON as_phrases.word_ids = listed.word_ids AND 2 * as_phrases.frequency >= listed.frequency
)
FROM query_table(if(rules IS NULL OR setting('has_tags'), 'kept', error(lacking('part-of-speech tags'))));

CREATE MACRO ngrams_of_term_length(rules, min_frequency) AS TABLE
FROM ngram_list(rules, 2, min_frequency)
UNION ALL FROM ngram_list(rules, 3, min_frequency)
UNION ALL FROM ngram_list(rules, 4, min_frequency)
UNION ALL FROM ngram_list(rules, 5, min_frequency);

-- Frantzi and Ananiadou's C-value: a candidate's frequency, less the mean frequency of the longer
-- candidates that contain it, times the logarithm of its length.
CREATE MACRO with_c_values(candidates) AS TABLE
WITH parts AS (
    SELECT
        frequency,
        unnest(list_distinct(flatten(
            [[word_ids[first:last] FOR last IN range(first + 1, len(word_ids) + 1) IF last - first + 1 < len(word_ids)]
                FOR first IN range(1, len(word_ids))]
        ))) AS word_ids
    FROM query_table(candidates)
    WHERE len(word_ids) > 2
),
nested AS (
    SELECT word_ids, avg(frequency) AS in_longer
    FROM parts
    GROUP BY word_ids
)
SELECT listed.* REPLACE (log2(len(word_ids)) * (frequency - coalesce(in_longer, 0)) AS score)
FROM query_table(candidates) AS listed
LEFT JOIN nested USING (word_ids);

-- A share that is drawn towards 1/2 where there are few occurrences, in bits.
CREATE MACRO log_share(part, whole) AS log2((part + 1) / (whole + 2));

-- Evidence that an n-gram is one unit, added up in bits. The weights were fitted to one corpus and rounded.
-- The candidates come with their MI as score.
CREATE MACRO with_combined_scores(by_mi, rules, n) AS TABLE
WITH book AS MATERIALIZED (FROM codebook(rules)),
totals AS MATERIALIZED (FROM item_statistics(rules)),
encoded AS (FROM encoded_sentences('book', rules)),
in_context AS (FROM windows_in_context('encoded', n)),
found AS MATERIALIZED (FROM among('in_context', n, by_mi)),
before AS (
    -- The commonest words of a language are mostly those that open a phrase: articles and prepositions.
    SELECT
        COLUMNS(first_columns(n)),
        count(*) AS predecessors,
        sum(if(previous > 0 AND (SELECT ranks FROM totals)[previous] <= 10, times, 0)) AS openings
    FROM (SELECT COLUMNS(first_columns(n)), previous, count(*) AS times FROM found GROUP BY ALL)
    GROUP BY ALL
),
after AS (
    SELECT COLUMNS(first_columns(n)), count(*) AS followers, sum(if(following = -1, times, 0)) AS closings
    FROM (SELECT COLUMNS(first_columns(n)), following, count(*) AS times FROM found GROUP BY ALL)
    GROUP BY ALL
),
surroundings AS (
    SELECT [*COLUMNS(first_columns(n))] AS word_ids, openings, closings, least(predecessors, followers) AS variety
    FROM before
    NATURAL JOIN after
),
hyphenated AS (
    SELECT item
    FROM (SELECT unnest(items) AS item, unnest(totals.frequencies) AS frequency FROM book, totals)
    WHERE frequency > 0 AND '-' IN item
)
SELECT listed.* REPLACE (
    log2(documents)
    + 0.3 * score / (n - 1)
    + 0.5 * log2(variety)
    + log_share(openings, frequency)
    + log_share(closings, frequency)
    + if(replace(ngram, ' ', '-') IN (FROM hyphenated), 4, 0) AS score
)
FROM query_table(by_mi) AS listed
JOIN surroundings USING (word_ids);

-- For each lexicon entry, its class in a term, D for an article, or ? for a mark that joins the parts of a name.
-- Without tags, whatever is no function word may be a noun.
-- A language without lists has its 50 commonest words taken as articles.
CREATE MACRO term_classes() AS TABLE
SELECT
    type_id,
    CASE
        WHEN class IS NOT NULL THEN class
        WHEN word IN ('_', '/', '\') THEN '?'
        WHEN NOT regexp_matches(word, '\pL') THEN 'x'
        WHEN function_words() IS NULL AND NOT setting('has_tags') AND word IN (SELECT word FROM main.words WHERE word_id <= 50) THEN 'D'
        WHEN NOT setting('has_tags') THEN 'N'
        WHEN phrase_class(tag, upos) = 'P' THEN if(function_words() IS NULL, 'P', 'x')
        ELSE coalesce(phrase_class(tag, upos), 'x')
    END AS class
FROM main.lexicon
LEFT JOIN listed_classes() USING (word);

-- Evidence that a noun phrase is a term, in bits. A phrase is rarer than a word, and is allowed eight times fewer occurrences.
CREATE MACRO term_score(size, alone, articles, documents, typicality) AS
log2(alone) + 0.5 * log2(documents) + log_share(articles, alone) + typicality + if(size > 1, 3, 0);
