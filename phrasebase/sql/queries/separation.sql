/*
summary = "Measure how far apart two words stand; or rank one word's partners by how fixed their distance is."
title = "Distances"
purpose = "Study a word"
rank = 5
usual = ["left", "right"]
if_empty = "Each search must have hits; try it with kwic."
examples = ['separation DB men women', 'separation DB hand --min-frequency 20']

[parameters.word_x]
type = "search"
required = true
help = "The search to measure from."

[parameters.word_y]
type = "search"
positional = true
help = "The search to measure to. By default, every word."

[parameters.min_frequency]
help = "Keep partners that occur at least this often. A named second word is always shown."

[parameters.label]
derived = true
otherwise = "$word_y"
*/
WITH book AS MATERIALIZED (
    FROM tag_filtered_book($window_rules, $tags)
),
found_x AS (
    FROM hits($word_x, $search_rules)
),
found_y AS (
    FROM hits($word_y, $search_rules)
),
placed_x AS (
    FROM placed_hits('found_x', 'book', $window_rules, $left, $right)
),
placed_y AS (
    FROM placed_hits('found_y', 'book', $window_rules, 0, 0)
),
with_any AS (
    FROM neighbour_counts('placed_x')
),
with_y AS (
    SELECT 0 AS w1, distance, count(*) AS pairs
    FROM neighbours_among('placed_x', 'placed_y')
    GROUP BY distance
),
counted AS MATERIALIZED (
    FROM query_table(CASE
        WHEN $word_y IS NULL THEN 'with_any'
        WHEN $tags IS NOT NULL THEN error('Tags choose among all partners. To give the second word a tag, use CQL.')
        ELSE 'with_y'
    END)
),
moments AS (
    -- Whole numbers up to the last step, so that a fixed distance has a variance of exactly 0.
    SELECT
        w1,
        sum(pairs)::BIGINT AS frequency,
        sum(pairs * distance) / frequency AS mean,
        (frequency * sum(pairs * distance * distance) - sum(pairs * distance) * sum(pairs * distance)) / pow(frequency, 2) AS variance
    FROM counted
    GROUP BY w1
)
SELECT coalesce($label, (SELECT items FROM book)[w1]) AS partner, frequency, mean, variance, places.* EXCLUDE (w1)
FROM moments
JOIN by_distance('counted', $left, $right) AS places USING (w1)
WHERE frequency >= $min_frequency OR $word_y IS NOT NULL
ORDER BY variance, frequency DESC, partner
LIMIT nullif($top, 0)
