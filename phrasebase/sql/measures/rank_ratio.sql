-- Deane's Mutual Rank Ratio, in Fletcher's form.

CREATE MACRO shared_ranks_within(source) AS TABLE
WITH by_frequency AS (
    SELECT ranking, frequency, count(*) AS tied
    FROM query_table(source)
    GROUP BY ranking, frequency
)
-- Tied items share the mean of the places they occupy: places 10 to 15 all rank 12.5.
SELECT ranking, frequency, sum(tied) OVER (PARTITION BY ranking ORDER BY frequency DESC) - (tied - 1) / 2 AS shared_rank
FROM by_frequency;

CREATE MACRO shared_ranks(source) AS TABLE
WITH one_ranking AS (SELECT 1 AS ranking, frequency FROM query_table(source))
SELECT frequency, shared_rank
FROM shared_ranks_within('one_ranking');

-- The geometric mean of the ranks of an n-gram's frames, over its own rank.
-- Sorting the factors makes equal scores equal to the last digit.
CREATE MACRO mrr(global_ranks, local_rank) AS
pow(list_product(list_sort(global_ranks)), 1 / len(global_ranks)) / local_rank;

-- Adds mrr and singleton to the n-grams of one length, given the frames of that length. Both lists may be
-- cut at the same floor: a rank depends only on what is at least as frequent, and no frame is rarer than
-- its variants.
CREATE MACRO with_rank_ratios(ngram_counts, frame_counts, n) AS TABLE
WITH own_frames AS (
    SELECT word_ids AS ngram_ids, frequency AS ngram_frequency, open_slot(word_ids, slot) AS word_ids
    FROM query_table(ngram_counts), range(1, n + 1) AS slots(slot)
),
framed AS (
    SELECT
        ngram_ids AS word_ids,
        list(shared_rank) AS global_ranks,
        -- A frame no more frequent than this n-gram has no other variant.
        bool_or(frequency = ngram_frequency) AS singleton
    FROM own_frames
    JOIN query_table(frame_counts) USING (word_ids)
    JOIN shared_ranks(frame_counts) USING (frequency)
    GROUP BY ngram_ids
)
SELECT counts.*, mrr(global_ranks, shared_rank) AS mrr, singleton
FROM query_table(ngram_counts) AS counts
JOIN framed USING (word_ids)
JOIN shared_ranks(ngram_counts) USING (frequency);

CREATE MACRO rank_ratio_list(rules, n, min_frequency) AS TABLE
WITH stored AS (
    SELECT ngram, frequency, documents, word_ids, mrr, singleton
    FROM main.ngrams
    WHERE ngrams.n = n AND frequency >= min_frequency
),
book AS MATERIALIZED (FROM codebook(rules)),
encoded AS MATERIALIZED (FROM encoded_sentences('book', rules)),
every_window AS NOT MATERIALIZED (FROM windows('encoded', n)),
opened AS (FROM open_slots('every_window', slots_of(n))),
stored_frames AS (FROM main.phrase_frames WHERE phrase_frames.n = n AND frequency >= min_frequency),
listed_frames AS (FROM among('opened', n, 'stored_frames')),
frame_totals AS MATERIALIZED (
    FROM tally_frequencies(
        if(n > 2 AND is_listed(rules, n, min_frequency) AND setting('frames'), 'listed_frames', 'opened'), n, min_frequency
    )
),
ngram_totals AS MATERIALIZED (FROM ngram_list(rules, n, min_frequency)),
counted AS (FROM with_rank_ratios('ngram_totals', 'frame_totals', n))
FROM query_table(if(is_stored(rules, n, min_frequency) AND setting('frames'), 'stored', 'counted'));

-- Deane's own form. A word's contexts are the frames that it fills. They are ranked twice: by how often the
-- word fills them, and by how often anything does. Rare contexts count, so no stored list will serve.
CREATE MACRO word_rank_ratio_list(rules, n, min_frequency) AS TABLE
WITH book AS MATERIALIZED (FROM codebook(rules)),
encoded AS MATERIALIZED (FROM encoded_sentences('book', rules)),
every_window AS NOT MATERIALIZED (FROM windows('encoded', n)),
variants AS MATERIALIZED (
    SELECT COLUMNS(first_columns(n)), count(*) AS frequency
    FROM every_window
    WHERE COLUMNS(first_columns(n)) > 0
    GROUP BY ALL
),
opened AS NOT MATERIALIZED (FROM open_slots('variants', slots_of(n))),
frame_totals AS (
    SELECT COLUMNS(first_columns(n)), sum(frequency)::BIGINT AS frame_frequency
    FROM opened
    GROUP BY ALL
),
contexts AS MATERIALIZED (
    SELECT
        variant AS word,
        frequency,
        frame_frequency,
        if(frequency >= min_frequency, [*COLUMNS(first_columns(n))], NULL) AS frame_ids
    FROM opened
    NATURAL JOIN frame_totals
),
own AS (SELECT word AS ranking, frequency FROM contexts),
overall AS (SELECT word AS ranking, frame_frequency AS frequency FROM contexts),
ratios AS (
    SELECT [if(id = 0, word, id) FOR id IN frame_ids] AS word_ids, list(expected.shared_rank / actual.shared_rank) AS factors
    FROM contexts
    JOIN shared_ranks_within('own') AS actual ON actual.ranking = word AND actual.frequency = contexts.frequency
    JOIN shared_ranks_within('overall') AS expected ON expected.ranking = word AND expected.frequency = frame_frequency
    WHERE frame_ids IS NOT NULL
    GROUP BY 1
)
SELECT listed.*, mrr(factors, 1) AS score
FROM ngram_list(rules, n, min_frequency) AS listed
JOIN ratios USING (word_ids);
