/*
summary = "Rank n-grams as candidate multiword expressions."
title = "Multiword expressions"
purpose = "Find phrases"
rank = 4
usual = ["n", "measure", "matching"]
plot = ["bars", "score"]
top_is_no_limit_with = "compare"
if_empty = "Expressions with one of the 160 commonest words are left out; --stop-rank 0 lists them too."
examples = [
    'mwes DB --n 3',
    'mwes DB --measure combined',
    'mwes DB --measure c_value',
    'mwes DB --measure pair_mi --n 4 --min-frequency 10',
    'mwes DB --measure log_likelihood --matching "public"',
    'mwes DB --singletons --order-by "frequency DESC"',
    'mwes DB --chains --n 5',
    'mwes DB --measure mrr --compare mi --top 500',
]

[parameters.n]
help = "Length in words. By default the length of the pattern, else 2; 2 to 4 for pair_mi; 2 to 5 for c_value; any for chains."
otherwise = "nullif(pattern_length($matching, $regex), 1)"

[parameters.measure]
type = "text"
default = "mrr"
choices = [
    "mrr", "combined", "c_value", "word_mrr", "pair_mi", "gravity", "mi", "mi3", "npmi", "t_score", "z_score", "dice",
    "log_dice", "log_likelihood", "chi_square", "log_ratio", "delta_p", "delta_p_reverse", "fisher", "frequency",
]
help = "The score to rank by. mrr is the Mutual Rank Ratio; combined finds dictionary entries best; c_value is for nested terms; pair_mi is Fletcher's MI of the first and last word."

[parameters.compare]
type = "text"
choices = "measure"
help = "A second measure. Shows which expressions are in the top list of one, of the other, or of both."

[parameters.stop_rank]
type = "integer"
minimum = 0
help = "Leave out expressions with one of this many commonest words, unless the pattern names it. By default 160; 150 for pair_mi; 0 for chains and noun phrases."

[parameters.edges_only]
type = "flag"
help = "Apply the stop rank to the first and last word only, as pair_mi and c_value always do."

[parameters.named_words]
derived = true
null_without = "matching"
otherwise = "list_transform(terms(replace($matching, '|', ' ')), lambda term: fold_term(term, $rules))"

[parameters.noun_phrases]
type = "flag"
help = "Keep only what is mostly tagged as adjectives and nouns, with at most one preposition, ending in a noun."

[parameters.singletons]
type = "flag"
help = "Keep only singletons: expressions that are the sole variant of one of their frames."

[parameters.chains]
type = "flag"
help = "List collocation chains, whose bounds are where gravity falls below the threshold, by frequency."

[parameters.threshold]
type = "number"
default = 5.5
help = "The gravity that every link of a chain must reach."
*/
WITH by_one_measure AS (
    SELECT $measure AS ranked_by, *
    FROM scored_ngrams($rules, $n, $min_frequency, $measure)
),
by_two_measures AS (
    FROM by_one_measure
    UNION ALL BY NAME
    SELECT $compare AS ranked_by, *
    FROM scored_ngrams($rules, $n, $min_frequency, $compare)
),
by_chains AS (
    SELECT 'chains' AS ranked_by, *
    FROM gravity_chains($rules, $threshold, $min_frequency)
    WHERE $n IS NULL OR len(word_ids) = $n
),
scored AS (
    FROM query_table(CASE
        WHEN $chains AND ($compare IS NOT NULL OR $singletons OR $noun_phrases OR $measure NOT IN ('mrr', 'gravity'))
            THEN error('Chains are bounded by gravity. They take no other measure, and no filter of singletons or noun phrases.')
        WHEN $threshold <> 5.5 AND NOT $chains THEN error('The threshold applies only to chains.')
        WHEN $singletons AND $n IS NULL AND list_has_any([$measure, $compare], ['pair_mi', 'c_value'])
            THEN error('For singletons, give n.')
        WHEN $compare = $measure THEN error('To compare, name a measure other than ' || $measure || '.')
        WHEN $chains THEN 'by_chains'
        WHEN $compare IS NOT NULL THEN 'by_two_measures'
        ELSE 'by_one_measure'
    END)
),
only_phrases AS (
    FROM noun_phrases_among('scored', $rules, CASE
        WHEN list_contains([$measure, $compare], 'c_value') THEN NULL
        WHEN list_contains([$measure, $compare], 'pair_mi') THEN $n
        ELSE coalesce($n, 2)
    END)
),
with_ranks AS (
    SELECT *, list_select((SELECT ranks FROM item_statistics($rules)), word_ids) AS word_ranks
    FROM query_table(if($noun_phrases, 'only_phrases', 'scored'))
    WHERE documents >= $min_documents
),
candidates AS (
    SELECT
        *,
        $edges_only OR ranked_by IN ('pair_mi', 'c_value') AS by_edges,
        coalesce($stop_rank, CASE WHEN $noun_phrases OR $chains THEN 0 WHEN ranked_by = 'pair_mi' THEN 150 ELSE 160 END) AS last_stop_word
    FROM with_ranks
    WHERE coalesce(commonest_rank(unnamed_ranks(word_ranks, ngram, $named_words), by_edges) > last_stop_word, true)
),
terms AS MATERIALIZED (
    FROM candidates
    WHERE ranked_by = 'c_value'
),
with_nesting AS (
    FROM candidates WHERE ranked_by <> 'c_value'
    UNION ALL
    FROM with_c_values('terms') WHERE $n IS NULL OR len(word_ids) = $n
),
matching_candidates AS (
    FROM query_table(if(list_contains([$measure, $compare], 'c_value'), 'with_nesting', 'candidates'))
    WHERE matches(ngram, $pattern)
),
by_mi AS MATERIALIZED (
    FROM matching_candidates
    WHERE ranked_by = 'combined'
),
with_surroundings AS (
    FROM matching_candidates WHERE ranked_by <> 'combined'
    UNION ALL
    FROM with_combined_scores('by_mi', $rules, coalesce($n, 2))
),
fitting_pattern AS (
    FROM query_table(if(list_contains([$measure, $compare], 'combined'), 'with_surroundings', 'matching_candidates'))
),
only_singletons AS (
    FROM fitting_pattern
    WHERE word_ids IN (SELECT word_ids FROM rank_ratio_list($rules, coalesce($n, 2), $min_frequency) WHERE singleton)
),
listed AS (
    FROM query_table(if($singletons, 'only_singletons', 'fitting_pattern'))
),
top_list AS (
    -- Only the Mutual Rank Ratio brings the column singleton.
    SELECT COLUMNS('^(ngram|frequency|documents|score|singleton)$')
    FROM listed
    ORDER BY if($chains, frequency, score) DESC NULLS LAST, frequency DESC, ngram
    LIMIT nullif($top, 0)
),
two_top_lists AS (
    SELECT *, row_number() OVER (PARTITION BY ranked_by ORDER BY score DESC NULLS LAST, frequency DESC, ngram) AS rank
    FROM listed
),
side_by_side AS (
    SELECT
        ngram,
        frequency,
        CASE count(*) FILTER ($top = 0 OR rank <= $top) WHEN 2 THEN 'both' ELSE 'only ' || arg_min(ranked_by, rank) END AS found_by,
        min(score) FILTER (ranked_by = $measure) AS score,
        min(rank) FILTER (ranked_by = $measure) AS rank,
        min(score) FILTER (ranked_by = $compare) AS compared_score,
        min(rank) FILTER (ranked_by = $compare) AS compared_rank
    FROM two_top_lists
    GROUP BY ngram, frequency
    HAVING $top = 0 OR min(two_top_lists.rank) <= $top
    ORDER BY found_by, min(two_top_lists.rank), ngram
)
FROM query_table(if($compare IS NULL, 'top_list', 'side_by_side'))
