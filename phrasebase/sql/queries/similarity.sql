/*
summary = "Rank pairs of groups by how alike they use the commonest words."
title = "Similarity"
purpose = "Compare"
rank = 3
examples = ['similarity DB --by president --within "year > 1945"']

[parameters.commonest]
type = "integer"
minimum = 2
default = 500
help = "How many of the commonest words to compare. With more, small groups look unlike for their size alone."
*/
WITH book AS MATERIALIZED (
    FROM codebook($rules)
),
pieces AS MATERIALIZED (
    FROM group_pieces($by, $rules)
),
commonest_words AS (
    SELECT generate_subscripts(ranks, 1) AS w1, unnest(ranks) AS rank
    FROM item_statistics($rules)
),
shares AS MATERIALIZED (
    SELECT part AS place, w1 AS item_id, sum(frequency) / sum(sum(frequency)) OVER (PARTITION BY part) AS share
    FROM group_frequencies('pieces', $by, 'book', $rules)
    WHERE w1 IN (SELECT w1 FROM commonest_words WHERE rank <= $commonest)
    GROUP BY part, w1
),
compared AS (
    FROM group_totals('pieces')
    WHERE part IN (SELECT place FROM shares)
),
named AS MATERIALIZED (
    SELECT part AS place, label
    FROM group_labels('compared')
    QUALIFY count(*) OVER () <= 2000 OR error('That makes over 2,000 groups. Choose other columns, or a subcorpus.')
),
-- Jensen-Shannon divergence is 1 for groups with no word in common, and each word that they share lowers it.
shared AS (
    SELECT
        a.place AS place_a,
        b.place AS place_b,
        sum(((a.share * log2(1 + b.share / a.share) + b.share * log2(1 + a.share / b.share)) / 2)::DECIMAL(18, 16)) AS overlap
    FROM shares AS a
    JOIN shares AS b ON b.item_id = a.item_id AND b.place > a.place
    WHERE a.place <= (SELECT max(place) FROM named)
    GROUP BY ALL
)
SELECT a.label AS group_a, b.label AS group_b, greatest(1 - coalesce(overlap, 0), 0)::DOUBLE AS divergence
FROM named AS a
JOIN named AS b ON b.place > a.place
LEFT JOIN shared ON place_a = a.place AND place_b = b.place
ORDER BY divergence, a.place, b.place
LIMIT nullif($top, 0)
