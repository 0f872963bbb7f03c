/*
summary = "Measure how evenly a search's hits are spread over the documents."
title = "Dispersion"
purpose = "Study a word"
rank = 7
usual = ["each"]
plot = ["documents"]
examples = ['dispersion DB slavery', 'dispersion DB "the * of the" --each --order-by dp --min-frequency 50']

[parameters.search_by]
otherwise = "$attribute"

[parameters.by]
help = "Metadata columns whose groups are the parts, with commas between them. By default each document is one."

[parameters.min_frequency]
default = 1

[parameters.label]
derived = true
otherwise = "$search"
*/
WITH found AS (
    FROM hits(if($literal, escaped($search), $search), $search_rules)
),
pieces AS MATERIALIZED (
    FROM group_pieces($by, $item_rules)
),
offsets AS (
    SELECT sentence_id, (sum(size) OVER (ORDER BY sentence_id) - size)::BIGINT AS words_before
    FROM (SELECT sentence_id, size_of(token_count, word_count, $item_rules) AS size FROM subcorpus($within))
),
found_items AS (
    FROM hit_items('found', $item_rules)
),
located AS MATERIALIZED (
    SELECT part, document_id, words_before + place AS place, if($each, item_ids, []) AS item_ids
    FROM with_parts('found_items', 'pieces', $by, $item_rules)
    JOIN offsets USING (sentence_id)
),
parts AS MATERIALIZED (
    SELECT part, words AS size
    FROM group_totals('pieces')
    WHERE words > 0
),
whole AS (
    SELECT sum(size)::BIGINT AS total, count(*) AS part_count, min(size) AS smallest
    FROM parts
),
by_part AS (
    SELECT item_ids, size, count(*) AS hits, sum(count(*)) OVER (PARTITION BY item_ids)::BIGINT AS frequency
    FROM located
    JOIN parts USING (part)
    GROUP BY item_ids, part, size
),
spread AS (
    -- Parts without a hit have no row here, and each formula allows for them.
    SELECT
        item_ids,
        frequency,
        count(*) AS reached,
        -- What some parts have too much, the others lack, so the excess is half the sum of all differences.
        sum(greatest(hits::HUGEINT * total - size::HUGEINT * frequency, 0)) / frequency / total AS dp,
        steady_sum(per_million(hits, size)) / part_count AS mean_rate,
        steady_sum(pow(per_million(hits, size), 2)) / part_count AS mean_square
    FROM by_part, whole
    WHERE frequency >= $min_frequency
    GROUP BY item_ids, frequency, total, part_count
),
gaps AS (
    -- The corpus is taken as a ring, so the first hit follows the last.
    SELECT
        item_ids,
        document_id,
        place - coalesce(lag(place) OVER (PARTITION BY item_ids ORDER BY place), max(place) OVER (PARTITION BY item_ids) - total) AS gap,
        count(*) OVER (PARTITION BY item_ids) AS frequency,
        total
    FROM located, whole
),
reduced AS (
    SELECT item_ids, sum(least(gap::HUGEINT * frequency, total)) / total AS arf, count(DISTINCT document_id) AS documents
    FROM gaps
    GROUP BY item_ids, total
)
SELECT
    if($each, spell_hit(item_ids, (SELECT items FROM codebook($item_rules))), $label) AS item,
    frequency,
    documents,
    reached / part_count AS range,
    dp,
    finite(dp / (1 - smallest / total)) AS dp_norm,
    finite(1 - sqrt(greatest(mean_square - pow(mean_rate, 2), 0)) / mean_rate / sqrt(part_count - 1)) AS juilland_d,
    arf
FROM spread
JOIN reduced USING (item_ids)
CROSS JOIN whole
WHERE documents >= $min_documents
ORDER BY frequency DESC, item
LIMIT nullif($top, 0)
