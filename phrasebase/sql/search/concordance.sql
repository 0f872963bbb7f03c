-- The text before, in and after each numbered hit, as it was written. Context stops at the document's edge.
CREATE MACRO concordance_texts(lines, context, whole_sentence) AS TABLE
WITH nearby_sentences AS MATERIALIZED (
    -- No sentence is shorter than one token.
    FROM packed.sentences
    WHERE sentence_id IN (
        SELECT unnest(range(sentence_id - if(whole_sentence, 0, context), sentence_id + if(whole_sentence, 0, context) + 1))
        FROM query_table(lines)
    )
),
wanted AS (
    SELECT
        line,
        hit.document_id,
        hit.position AS node_start,
        hit.last_position AS node_end,
        unnest(range(
            if(whole_sentence, own.first_position, hit.position - context),
            if(whole_sentence, own.first_position + own.token_count, hit.last_position + context + 1)
        )) AS position
    FROM query_table(lines) AS hit
    JOIN nearby_sentences AS own USING (sentence_id)
),
written AS (
    SELECT
        line,
        CASE WHEN position < node_start THEN 1 WHEN position <= node_end THEN 2 ELSE 3 END AS part,
        -- A node that begins inside a contraction, as dem does in zum, would otherwise be blank.
        (position, if(position = node_start AND contraction = '', form, coalesce(contraction, form)) || if(space_after, ' ', '')) AS token
    FROM wanted
    JOIN unpacked('nearby_sentences') USING (document_id, position)
    JOIN main.lexicon USING (type_id)
),
parts AS (
    SELECT line, part, trim(array_to_string(list_transform(list_sort(list(token)), lambda token: token[2]), '')) AS text
    FROM written
    GROUP BY line, part
)
SELECT
    line,
    coalesce(min(text) FILTER (part = 1), '') AS before,
    min(text) FILTER (part = 2) AS node,
    coalesce(min(text) FILTER (part = 3), '') AS after
FROM parts
GROUP BY line;
