/*
summary = "Rank the groups that a text resembles, to identify its domain or type."
title = "Nearest group"
purpose = "Compare"
rank = 4
plot = ["bars", "bits_per_word"]
if_empty = "The corpus must have over a quarter of the text's words. Are they in one language, and tokenised alike?"
examples = ['resembles DB "year = 1962" --by president']

[parameters.text]
type = "texts"
required = true
help = "A file or folder of new text; or a subcorpus, which is then left out of the groups."

[parameters.target]
otherwise = "if($text LIKE 'table:%', $within, all_but($text) || coalesce(' AND (' || $within || chr(10) || ')', ''))"
*/
WITH book AS MATERIALIZED (
    FROM codebook($rules)
),
from_corpus AS (
    SELECT ngram AS item, frequency
    FROM ngram_list(with_subcorpus($rules, $text), 1, 1)
),
new_text AS MATERIALIZED (
    FROM query_table(if($text LIKE 'table:%', $text[7:], 'from_corpus'))
),
new_words AS MATERIALIZED (
    SELECT w1, frequency AS occurrences
    FROM new_text
    JOIN (SELECT unnest(items) AS item, generate_subscripts(items, 1) AS w1 FROM book) USING (item)
),
pieces AS MATERIALIZED (
    FROM group_pieces($by, with_subcorpus($rules, $target))
),
groups AS MATERIALIZED (
    -- A small group lacks words by chance, so its own rates are trusted less.
    SELECT *, least(0.9, 1 - 20000 / (words + 20000)) AS trust
    FROM group_totals('pieces')
    WHERE words > 0
),
in_groups AS MATERIALIZED (
    SELECT part, w1, sum(frequency)::BIGINT AS frequency
    FROM group_frequencies('pieces', $by, 'book', with_subcorpus($rules, $target))
    WHERE w1 IN (SELECT w1 FROM new_words)
    GROUP BY part, w1
),
judged AS MATERIALIZED (
    SELECT w1, occurrences, in_all / (SELECT sum(words) FROM groups) AS general_rate
    FROM (SELECT w1, sum(frequency) AS in_all FROM in_groups GROUP BY w1)
    JOIN new_words USING (w1)
),
gains AS (
    -- A group's model mixes its own rates with the corpus's. Every word first counts as one that the group lacks.
    SELECT part, steady_sum(occurrences * log2(1 + trust / (1 - trust) * frequency / words / general_rate)) AS gain
    FROM in_groups
    JOIN judged USING (w1)
    JOIN groups USING (part)
    GROUP BY part
),
ranked AS (
    SELECT
        grouping,
        documents,
        coalesce(gain, 0) / total + log2(1 - trust) AS bits_per_word,
        total / (SELECT sum(frequency) FROM new_text) AS share_known
    FROM groups
    LEFT JOIN gains USING (part)
    CROSS JOIN (SELECT sum(occurrences) AS total FROM judged)
    WHERE share_known > 0.25
    ORDER BY bits_per_word DESC, grouping
    LIMIT nullif($top, 0)
)
FROM ungrouped('ranked')
