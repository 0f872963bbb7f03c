/*
summary = "Rank the words that occur near a search's hits, or in a grammatical relation to them."
title = "Collocates"
purpose = "Study a word"
rank = 2
usual = ["left", "right", "measure"]
plot = ["network"]
examples = [
    'collocates DB strong',
    'collocates DB strong --left 0 --right 1 --measure mi',
    'collocates DB "free trade" --left 3 --right 3 --by-position',
]

[parameters.attribute]
help = "What to count. By default words, and lemmas in a grammatical relation."
otherwise = "if(is_relation($unit), 'lemma', 'word')"

[parameters.unit]
default = "window"

[parameters.measure]
type = "text"
default = "log_dice"
choices = [
    "log_dice", "dice", "mi", "mi3", "npmi", "t_score", "z_score", "log_likelihood", "chi_square", "log_ratio",
    "delta_p", "delta_p_reverse", "fisher", "frequency",
]
help = "The score to rank by."

[parameters.by_position]
type = "flag"
help = "Add a column of counts for each place in the window."
*/
WITH book AS MATERIALIZED (
    FROM tag_filtered_book($context_rules, $tags)
),
found AS MATERIALIZED (
    FROM hits(if($literal, escaped($search), $search), $search_rules, $unit)
),
tables AS (
    FROM collocation_tables('found', 'book', $context_rules, $unit, $left, $right, $tags)
    WHERE o >= $min_frequency AND documents >= $min_documents AND matches(item, $pattern)
),
scored AS (
    SELECT item AS collocate, o AS frequency, c AS corpus_frequency, documents, score
    FROM with_score('tables', $measure)
),
placed AS (
    FROM placed_hits('found', 'book', $context_rules, $left, $right)
),
pairs AS (
    FROM neighbour_counts('placed')
),
with_places AS (
    FROM scored
    JOIN (SELECT (SELECT items FROM book)[w1] AS collocate, * EXCLUDE (w1) FROM by_distance('pairs', $left, $right)) USING (collocate)
)
FROM query_table(CASE
    WHEN $by_position AND $unit <> 'window' THEN error('Only a window has places to count by.')
    WHEN $by_position THEN 'with_places'
    ELSE 'scored'
END)
ORDER BY score DESC NULLS LAST, frequency DESC, collocate
LIMIT nullif($top, 0)
