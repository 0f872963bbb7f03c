/*
summary = "Show what goes with one search rather than another, by t-score: both ends of the list."
title = "Near-synonyms"
purpose = "Study a word"
rank = 3
usual = ["unit"]
plot = ["bars", "t_score"]
examples = [
    'contrast DB strong powerful',
    'contrast DB food water --unit sentence',
    'contrast DB "bank & river" "bank & gold" --unit document --case-sensitive',
    'contrast DB slavery --unit document',
]
if_empty = "Both searches must have hits; try each with kwic."
top_is_no_limit_with = "search_a"

[parameters.search_a]
type = "search"
required = true
help = "What goes with this search scores above 0."

[parameters.search_b]
type = "search"
positional = true
help = "What goes with this one scores below 0. By default, the rest of the corpus."

[parameters.attribute]
help = "What to count. By default words, and lemmas in a grammatical relation."
otherwise = "if(is_relation($unit), 'lemma', 'word')"

[parameters.unit]
help = "Where to look: around the hit, at the word before or after, in its sentence or document, or in a grammatical relation. By default after, or a window if a span is given."
otherwise = "if($left = 5 AND $right = 5, 'after', 'window')"

[parameters.estimator]
type = "text"
choices = ["ele", "mle", "good_turing"]
default = "ele"
help = "How counts become probabilities: expected likelihood (add 1/2), maximum likelihood, or Good-Turing."

[parameters.with_mi]
type = "flag"
help = "Add each item's MI with the two searches, to show that association is another question than contrast."

[parameters.min_frequency]
default = 1
help = "Keep items that occur at least this often on the two sides together."

[parameters.top]
help = "How many rows to give at each end; 0 gives all."
*/
WITH book AS MATERIALIZED (
    FROM tag_filtered_book($context_rules, $tags)
),
found_a AS MATERIALIZED (
    FROM hits($search_a, $search_rules, $unit)
),
found_b AS MATERIALIZED (
    FROM hits($search_b, $search_rules, $unit)
),
side_a AS (
    SELECT item, frequency AS frequency_a
    FROM cooccurrences('found_a', 'book', $context_rules, $unit, $left, $right)
    WHERE item IS NOT NULL
),
side_b AS (
    SELECT item, frequency AS frequency_b
    FROM cooccurrences('found_b', 'book', $context_rules, $unit, $left, $right)
    WHERE item IS NOT NULL
),
with_second_search AS (
    SELECT item, coalesce(frequency_a, 0) AS frequency_a, coalesce(frequency_b, 0) AS frequency_b
    FROM side_a
    FULL JOIN side_b USING (item)
),
with_the_rest AS (
    SELECT item, coalesce(side_a.frequency_a, 0) AS frequency_a, greatest(frequency - coalesce(side_a.frequency_a, 0), 0) AS frequency_b
    FROM totals_around('found_a', 'book', $context_rules, $unit, $tags)
    LEFT JOIN side_a USING (item)
    WHERE item IS NOT NULL AND frequency + coalesce(side_a.frequency_a, 0) > 0
),
scored AS MATERIALIZED (
    SELECT item, frequency_a, frequency_b, t_score
    FROM with_contrast(if($search_b IS NULL, 'with_the_rest', 'with_second_search'), $estimator)
    WHERE p > 0 AND q > 0 AND frequency_a + frequency_b >= $min_frequency AND matches(item, $pattern)
),
both_ends AS (
    (FROM scored ORDER BY t_score DESC, item LIMIT nullif($top, 0))
    UNION
    (FROM scored ORDER BY t_score, item DESC LIMIT $top)
),
associated AS (
    SELECT both_ends.*, mi(a.o, a.r, a.c, a.size) AS mi_a, mi(b.o, b.r, b.c, b.size) AS mi_b
    FROM both_ends
    LEFT JOIN collocation_tables('found_a', 'book', $context_rules, $unit, $left, $right, $tags) AS a USING (item)
    LEFT JOIN collocation_tables('found_b', 'book', $context_rules, $unit, $left, $right, $tags) AS b USING (item)
)
FROM query_table(CASE
    WHEN $with_mi AND $search_b IS NULL THEN error('MI needs both searches. For one, use collocates.')
    WHEN $with_mi THEN 'associated'
    ELSE 'both_ends'
END)
ORDER BY t_score DESC NULLS LAST, item
