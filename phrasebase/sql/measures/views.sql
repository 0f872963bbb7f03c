-- Ready-made scores for the stored n-grams of the whole corpus. The named query mwes gives the same
-- for any subcorpus.

CREATE VIEW gravity_counts AS
SELECT ngram, frequency, first_frequency, second_frequency, followers, predecessors, score AS gravity
FROM gravity_list(rules(), setting('floor'));

CREATE VIEW mutual_rank_ratios AS
SELECT
    n,
    ngram,
    frequency,
    documents,
    if(setting('frames'), mrr, error('This corpus was built without frames. Use FROM mwes(), which counts them.')) AS mrr,
    singleton,
    list_min(word_ids) AS commonest_word_rank
FROM main.ngrams
WHERE n > 1;

CREATE VIEW bigram_associations AS
WITH tables AS (
    SELECT ngram, bigrams.documents, x.word AS first_word, y.word AS second_word, o, x.frequency AS r, y.frequency AS c, size
    FROM (SELECT *, frequency AS o, corpus_size(rules()) AS size FROM main.ngrams WHERE n = 2) AS bigrams
    JOIN main.words AS x ON x.word_id = bigrams.word_ids[1]
    JOIN main.words AS y ON y.word_id = bigrams.word_ids[2]
)
SELECT
    ngram,
    first_word,
    second_word,
    o AS frequency,
    documents,
    r AS first_frequency,
    c AS second_frequency,
    size AS corpus_size,
    expected(r, c, size) AS expected,
    mi(o, r, c, size) AS mi,
    mi3(o, r, c, size) AS mi3,
    npmi(o, r, c, size) AS npmi,
    t_score(o, r, c, size) AS t_score,
    z_score(o, r, c, size) AS z_score,
    dice(o, r, c) AS dice,
    log_dice(o, r, c) AS log_dice,
    log_likelihood(o, r, c, size) AS log_likelihood,
    chi_square(o, r, c, size) AS chi_square,
    log_ratio(o, r, c, size) AS log_ratio,
    delta_p(o, r, c, size) AS delta_p,
    delta_p_reverse(o, r, c, size) AS delta_p_reverse
FROM tables;
