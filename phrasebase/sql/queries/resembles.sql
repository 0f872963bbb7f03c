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

[parameters.known]
derived = true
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
new_words AS (
    SELECT item_id, frequency AS occurrences
    FROM new_text
    JOIN (SELECT unnest(items) AS item, generate_subscripts(items, 1) AS item_id FROM book) USING (item)
),
rates AS MATERIALIZED (
    SELECT
        *,
        frequency / sum(frequency) OVER (PARTITION BY group_id) AS own_rate,
        sum(frequency) OVER (PARTITION BY item_id) / sum(frequency) OVER () AS general_rate,
        -- A small group lacks words by chance, so its own rates are trusted less.
        least(0.9, 1 - 20000 / (sum(frequency) OVER (PARTITION BY group_id) + 20000)) AS trust
    FROM group_frequencies($by, 'book', with_subcorpus($rules, $known))
),
judged AS (
    SELECT sum(occurrences) AS total
    FROM new_words
    WHERE item_id IN (SELECT item_id FROM rates)
),
ranked AS (
    -- A group's model mixes its own rates with the corpus's. Every word first counts as one that the group lacks.
    SELECT
        grouping,
        documents,
        coalesce(steady_sum(occurrences * log2(1 + trust / (1 - trust) * own_rate / general_rate)), 0) / total + log2(1 - trust) AS bits_per_word,
        total / (SELECT sum(frequency) FROM new_text) AS share_known
    FROM rates
    LEFT JOIN new_words USING (item_id)
    CROSS JOIN judged
    WHERE total > (SELECT sum(frequency) FROM new_text) / 4
    GROUP BY grouping, documents, total, trust
    ORDER BY bits_per_word DESC, grouping
    LIMIT nullif($top, 0)
)
FROM ungrouped('ranked')
