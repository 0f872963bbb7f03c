-- CQL patterns of varying length. Each token is spelled as the bits of its mask, width characters, so that
-- a regular expression over the sentence can do the repetition and the alternatives.
--
-- As in CQP's standard strategy, each starting place gets its shortest match, and of the matches that end
-- at one place the longest is kept. Like CQP, it looks no further than 500 tokens.
CREATE MACRO pattern_spans(masks, width, regex, first_tests, needed_tests, at_start, at_end, within) AS TABLE
WITH spellings AS (
    SELECT list_transform(book.masks, lambda mask: lpad(bin(mask), width, '0')) AS codes
    FROM query_table(masks) AS book
),
spelled AS (
    SELECT
        sentence_id,
        first_position,
        encode(joined(list_select((SELECT codes FROM spellings), type_ids), '')) AS bits,
        list_filter(
            range(1, if(at_start, 1, len(type_ids)) + 1), lambda p: token_masks[p] & cast_to_type(bits_of(first_tests), token_masks[1]) > 0
        ) AS starts,
        len(type_ids) AS length
    FROM masked_sentences(masks, [needed_tests], within)
),
tried AS (
    SELECT
        sentence_id,
        first_position + unnest(starts) - 1 AS position,
        first_position + length AS sentence_end,
        unnest(list_transform(starts, lambda p: decode(bits[(p - 1) * width + 1:(p + 499) * width]))) AS rest
    FROM spelled
),
matched AS (
    -- A lazy match bounds the shortest one, but among alternatives it need not be the shortest.
    SELECT sentence_id, position, sentence_end, regexp_extract(rest, '^(?:' || regex || ')' || if(at_end, '$', '')) AS found
    FROM tried
),
shortest AS (
    SELECT
        sentence_id,
        position,
        position - 1 + list_filter(
            range(if(at_end, sentence_end - position, 1), length(found) // width + 1),
            lambda size: regexp_full_match(found[:size * width], regex)
        )[1] AS last_position
    FROM matched
    WHERE found <> ''
)
SELECT sentence_id, min(position) AS position, last_position
FROM shortest
WHERE last_position IS NOT NULL
GROUP BY sentence_id, last_position;

CREATE MACRO sequence_spans(masks, tests, within) AS TABLE
WITH in_sequence AS (FROM sequence_hits(masks, [tests], within))
FROM each_hit('in_sequence');
