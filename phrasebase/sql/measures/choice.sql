-- N-grams scored by a measure that is given by name.
CREATE MACRO scored_ngrams(rules, n, min_frequency, measure) AS TABLE
WITH by_mrr AS (SELECT * RENAME (mrr AS score) FROM rank_ratio_list(rules, coalesce(n, 2), min_frequency)),
by_word_mrr AS (FROM word_rank_ratio_list(rules, coalesce(n, 2), min_frequency)),
-- These two are finished by with_combined_scores and with_c_values, for the candidates that pass the filters.
by_combination AS (FROM association_list(rules, coalesce(n, 2), min_frequency, 'mi')),
for_c_value AS (SELECT *, NULL::DOUBLE AS score FROM ngrams_of_term_length(rules, min_frequency)),
by_gravity AS (FROM gravity_list(rules, min_frequency)),
by_pair_mi AS (FROM pair_mi_list(rules, n, min_frequency)),
by_pair_mi_at_any_span AS (
    FROM pair_mi_list(rules, 2, min_frequency)
    UNION ALL FROM pair_mi_list(rules, 3, min_frequency)
    UNION ALL FROM pair_mi_list(rules, 4, min_frequency)
),
by_association AS (FROM association_list(rules, coalesce(n, 2), min_frequency, measure))
FROM query_table(CASE
    WHEN n < 2 THEN error('A multiword expression has at least two words. Give n as 2 or more.')
    WHEN measure = 'mrr' THEN 'by_mrr'
    WHEN measure = 'word_mrr' THEN 'by_word_mrr'
    WHEN measure = 'combined' THEN 'by_combination'
    WHEN measure = 'c_value' THEN if(n > 5, error('C-value is for terms of 2 to 5 words.'), 'for_c_value')
    WHEN measure = 'pair_mi' THEN if(n IS NULL, 'by_pair_mi_at_any_span', 'by_pair_mi')
    WHEN n > 2 AND measure NOT IN ('mi', 'mi3', 't_score', 'z_score', 'dice', 'log_dice', 'frequency') THEN error(
        measure || ' is defined for two words only. For longer expressions use combined, c_value, mrr, word_mrr, pair_mi,'
        || ' mi, mi3, t_score, z_score, dice or log_dice.'
    )
    WHEN measure = 'gravity' THEN 'by_gravity'
    ELSE 'by_association'
END);
