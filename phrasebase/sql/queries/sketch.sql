/*
summary = "Show a word sketch: a lemma's best collocates in every grammatical relation."
title = "Word sketch"
purpose = "Study a word"
rank = 4
usual = ["measure"]
plot = ["bars", "score"]
needs = "parses"
if_empty = "Search for the lemma, and for a verb with a particle as verb:give_up."
top_is_no_limit_with = "search"
examples = ['sketch DB service --min-frequency 2']

[parameters.attribute]
default = "lemma"

[parameters.measure]
type = "text"
default = "log_dice"
choices = ["log_dice", "dice", "mi", "mi3", "npmi", "t_score", "z_score", "log_likelihood", "fisher", "frequency"]
help = "The score to rank by."

[parameters.top]
default = 8
help = "How many collocates to give for each relation; 0 gives all."
*/
WITH book AS MATERIALIZED (
    FROM codebook($rules)
),
found AS (
    FROM hits($search, $search_rules)
),
together AS (
    SELECT *, sum(frequency) OVER (PARTITION BY relation)::BIGINT AS r
    FROM partners_of('found', 'book', $within)
),
totals AS (
    SELECT relation, item, frequency AS c, sum(frequency) OVER (PARTITION BY relation)::BIGINT AS size
    FROM all_partners('book', $within)
),
tables AS (
    SELECT *, frequency AS o, r AS dice_r, c AS dice_c
    FROM together
    JOIN totals USING (relation, item)
    WHERE frequency >= $min_frequency AND documents >= $min_documents
)
SELECT relation, item AS collocate, frequency, documents, score
FROM with_score('tables', $measure)
QUALIFY $top = 0 OR row_number() OVER (PARTITION BY relation ORDER BY score DESC NULLS LAST, frequency DESC, item) <= $top
ORDER BY r DESC, relation, score DESC NULLS LAST, frequency DESC, item
