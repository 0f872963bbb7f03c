/*
summary = "Show a concordance: each hit of a search in its context."
title = "Concordance"
purpose = "Study a word"
rank = 1
usual = ["sort", "show"]
plot = ["documents"]
examples = [
    'kwic DB "strong|powerful" --sort "R1 R2" --show "year, president"',
    'kwic DB "the * of the" --sample 10 --seed 7 --sentence',
    'kwic DB peace --collocate "lasting|just" --left 2 --right 0',
]
if_empty = "The search has no hits, or none on this page."
footnotes = ["hits"]

[parameters.search_by]
otherwise = "$attribute"

[parameters.attribute]
help = "What the search's terms are, and what is sorted by."

[parameters.context]
type = "integer"
minimum = 0
maximum = 1000
default = 8
help = "How many tokens to show on each side."

[parameters.sentence]
type = "flag"
help = "Show the hit's whole sentence, and no more."

[parameters.show]
type = "columns"
help = "Metadata columns to add, with commas between them."

[parameters.sort]
type = "text"
help = "Places to sort by, such as \"R1 R2\" or \"L1 node\"; or left, or right. By default, the order of the corpus."

[parameters.collocate]
type = "search"
help = "Keep the hits that have a hit of this second search within their span."

[parameters.sample]
type = "integer"
minimum = 1
help = "Take this many hits at random."

[parameters.seed]
type = "integer"
default = 1
help = "The same seed gives the same sample."

[parameters.top]
help = "How many lines a page has; 0 gives all. By default 20, or the whole sample."
otherwise = "coalesce($sample, 20)"

[parameters.page]
type = "integer"
minimum = 1
default = 1
help = "Which page to show."

[parameters.sort_places]
derived = true
otherwise = '''list_transform(
    regexp_extract_all(replace(replace(upper($sort), 'LEFT', 'L1 L2 L3 L4 L5'), 'RIGHT', 'R1 R2 R3 R4 R5'), '[^\s,]+'),
    lambda key: CASE
        WHEN key = 'NODE' THEN 0
        WHEN regexp_full_match(key, '[LR][1-9]\d?|[1-9]\d?[LR]') THEN trim(key, 'LR')::INTEGER * if('L' IN key, -1, 1)
        ELSE error('Cannot sort by ' || key || '. Name places such as L1, R2 or node; for metadata, use --order-by.')
    END
)'''

[parameters.shown]
derived = true
otherwise = "column_names(coalesce($show, ''))"
*/
WITH book AS MATERIALIZED (
    FROM codebook($window_rules)
),
found AS (
    FROM hits(if($literal, escaped($search), $search), $search_rules)
),
placed AS (
    FROM placed_hits('found', 'book', $window_rules, $left, $right)
),
unsorted AS (
    SELECT *, 0 AS sort_key
    FROM each_hit('found')
),
sorted AS (
    SELECT
        sentence_id,
        document_id,
        first_position + unnest(starts) - 1 AS position,
        first_position + unnest(stops) - 1 AS last_position,
        unnest(list_transform(firsts, lambda p, i: list_transform($sort_places::INTEGER[], lambda place: coalesce(CASE
            WHEN place > 0 THEN words[lasts[i] + place]
            WHEN place < 0 THEN words[greatest(p + place, 0)]
            ELSE array_to_string(list_select(words, range(p, lasts[i] + 1)), ' ')
        END, '')))) AS sort_key
    FROM (SELECT *, list_select((SELECT items FROM book), list_transform(w, lambda id: coalesce(id, 0))) AS words FROM placed)
),
every_line AS (
    FROM query_table(if($sort IS NULL, 'unsorted', 'sorted'))
),
partners AS (
    FROM hits($collocate, $search_rules)
),
placed_partners AS (
    FROM placed_hits('partners', 'book', $window_rules, 0, 0)
),
with_collocate AS (
    FROM every_line
    WHERE looked_up(position IN (SELECT position FROM neighbours_among('placed', 'placed_partners')))
),
lines AS MATERIALIZED (
    FROM query_table(if($collocate IS NULL, 'every_line', 'with_collocate'))
),
sampled AS (
    FROM lines
    ORDER BY md5_number_upper($seed || ' ' || position), position
    LIMIT $sample
),
on_page AS (
    FROM query_table(if($sample IS NULL, 'lines', 'sampled'))
    ORDER BY sort_key, position, last_position
    LIMIT nullif($top, 0)
    OFFSET ($page - 1) * $top
),
numbered AS MATERIALIZED (
    SELECT *, row_number() OVER (ORDER BY sort_key, position, last_position) AS line
    FROM on_page
),
shown_lines AS (
    SELECT
        described.grouping,
        texts.before AS "left",
        texts.node,
        texts.after AS "right",
        numbered.position,
        (SELECT count(*) FROM lines) AS hits
    FROM numbered
    JOIN concordance_texts('numbered', $context, $sentence) AS texts USING (line)
    JOIN (
        SELECT sentence_id, struct_pack(*COLUMNS(list_concat(['document'], $shown::VARCHAR[]))) AS grouping
        FROM main.metadata
    ) AS described USING (sentence_id)
    ORDER BY line
)
FROM ungrouped('shown_lines')
