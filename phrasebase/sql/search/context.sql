-- What stands around the hits.

-- The codebook, with id 0 for every word whose tag, the corpus's own or the universal one, does not fit.
CREATE MACRO tag_filtered_book(rules, tags) AS TABLE
WITH whole AS (FROM codebook(rules)),
fitting_tags AS (
    SELECT list(regexp_matches(concat_ws(' ', item, upos), wildcard_regex(tags, with_attribute(rules, 'tag'))) ORDER BY type_id) AS fits
    FROM type_items(with_attribute(rules, 'tag'))
),
filtered AS (
    SELECT list_transform(item_ids, lambda id, type_id: if(id = -1 OR fits[type_id], id, 0)) AS item_ids, items
    FROM whole, fitting_tags
)
FROM query_table(if(tags IS NULL, 'whole', 'filtered'));

-- Adds w, the sentence as item ids; firsts and lasts, where each hit begins and ends in w; and lows and
-- highs, how far its window reaches. Skipped marks are not in w, and other marks stop a window.
CREATE MACRO placed_hits(hits, book, rules, before, after) AS TABLE
WITH encoded AS (
    SELECT *, list_select((SELECT item_ids FROM query_table(book)), type_ids) AS with_marks
    FROM query_table(hits)
),
marked AS (
    SELECT
        *,
        without_skipped(with_marks, rules) AS w,
        list_filter(range(1, len(with_marks) + 1), lambda p: with_marks[p] = -1) AS marks
    FROM encoded
),
placed AS (
    SELECT
        *,
        if(rules['punctuation'] = 'skip', list_transform(starts, lambda p: p - len([m FOR m IN marks IF m < p])), starts) AS firsts,
        if(rules['punctuation'] = 'skip', list_transform(stops, lambda p: p - len([m FOR m IN marks IF m <= p])), stops) AS lasts
    FROM marked
)
SELECT
    *,
    list_transform(firsts, lambda p: greatest(
        p - before, 1, if(rules['punctuation'] = 'break', [m FOR m IN marks IF m < p][-1] + 1, NULL)
    )) AS lows,
    list_transform(lasts, lambda p: least(
        p + after, len(w), if(rules['punctuation'] = 'break', [m FOR m IN marks IF m > p][1] - 1, NULL)
    )) AS highs
FROM placed;

-- Every position that is in a window or in a node, once, however many hits are near it. With starts and
-- ends each in order, the gaps between nodes run from one end to the next start.
CREATE MACRO window_positions(placed) AS TABLE
WITH in_order AS (
    SELECT document_id, w, firsts, lows, list_sort(lasts) AS ends, list_sort(highs) AS reach
    FROM query_table(placed)
),
places AS (
    SELECT
        document_id,
        w,
        flatten(list_transform(firsts, lambda p, i: range(greatest(lows[i], reach[i - 1] + 1), p))) AS to_left,
        flatten(list_transform(ends, lambda p, i: range(p + 1, least(reach[i] + 1, firsts[i + 1])))) AS to_right
    FROM in_order
)
SELECT document_id, coalesce(unnest(list_select(w, to_left || to_right)), 0) AS w1
FROM places;

CREATE MACRO node_positions(placed) AS TABLE
WITH in_order AS (
    SELECT document_id, w, firsts, list_sort(lasts) AS ends
    FROM query_table(placed)
)
SELECT
    document_id,
    coalesce(unnest(list_select(w, flatten(
        list_transform(firsts, lambda p, i: range(greatest(p, ends[i - 1] + 1), ends[i] + 1))
    ))), 0) AS w1
FROM in_order;

-- Every pair of a hit and a word in its window, with the word's signed distance from the hit.
CREATE MACRO neighbours(placed) AS TABLE
WITH around AS (
    SELECT
        *,
        flatten(list_transform(firsts, lambda p, i: range(lows[i], p) || range(lasts[i] + 1, highs[i] + 1))) AS places,
        list_transform(firsts, lambda p, i: range(lows[i] - p, 0) || range(1, highs[i] - lasts[i] + 1)) AS distances
    FROM query_table(placed)
)
SELECT
    sentence_id,
    document_id,
    unnest(flatten(list_transform(distances, lambda own, i: repeat([first_position + starts[i] - 1], len(own))))) AS position,
    unnest(flatten(distances)) AS distance,
    unnest(places) AS place,
    coalesce(unnest(list_select(w, places)), 0) AS w1
FROM around;

-- The neighbours at which a hit of a second search begins.
CREATE MACRO neighbours_among(placed, placed_partners) AS TABLE
FROM neighbours(placed)
WHERE looked_up((sentence_id << 31) + place IN (
    SELECT (sentence_id << 31) + unnest(list_filter(firsts, lambda p, i: p <= lasts[i])) FROM query_table(placed_partners)
));

-- Counts of the rows of neighbours by w1, in the columns L5 to L1 and R1 to R5, or as far as the span goes.
CREATE MACRO by_distance(source, before, after) AS TABLE
WITH counted AS (
    SELECT w1, distance, count(*) AS pairs
    FROM query_table(source)
    GROUP BY w1, distance
)
FROM query('SELECT w1' || array_to_string(
    list_transform(range(-before, 0) || range(1, after + 1), lambda distance: format(
        ', coalesce(sum(pairs) FILTER (distance = {}), 0)::BIGINT AS {}{}', distance, if(distance < 0, 'L', 'R'), abs(distance)
    )),
    ''
) || ' FROM counted GROUP BY w1');
