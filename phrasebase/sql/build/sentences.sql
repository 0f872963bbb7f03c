-- From chunks to the lexicon and the packed sentences.

CREATE TABLE memory.types AS
WITH counted AS (
    SELECT
        form, lemma, tag, upos, features, contraction,
        sum(frequency) AS frequency,
        list((chunk_id, place, space_after, head_offset, relation)) AS uses
    FROM memory.chunk_tokens
    GROUP BY ALL
)
SELECT *, row_number() OVER (ORDER BY frequency DESC, form, lemma, tag, upos, features, contraction)::INTEGER AS type_id
FROM counted;

INSERT INTO lexicon BY NAME
SELECT * EXCLUDE (uses), fold(form) AS word, has_letter_or_digit(form) AS is_word
FROM memory.types
ORDER BY type_id;

-- The tokens of all chunks end to end, and for each chunk id the places of its own among them.
CREATE TABLE memory.chunk_book AS
WITH numbered AS (
    SELECT
        use[1] AS chunk_id,
        row_number() OVER (ORDER BY use[1], use[2])::INTEGER AS token_id,
        type_id,
        is_word,
        use[3] AS space_after,
        use[4] AS head_offset,
        use[5] AS relation
    FROM (SELECT type_id, has_letter_or_digit(form) AS is_word, unnest(uses) AS use FROM memory.types)
),
by_chunk AS (
    SELECT chunk_id, coalesce(range(min(token_id), max(token_id) + 1), [])::INTEGER[] AS token_ids
    FROM range(1, $chunk_count + 1) AS every_chunk(chunk_id)
    LEFT JOIN numbered USING (chunk_id)
    GROUP BY chunk_id
)
SELECT
    (SELECT list(token_ids ORDER BY chunk_id) FROM by_chunk) AS token_ids,
    list(type_id ORDER BY token_id) AS type_ids,
    list(is_word ORDER BY token_id) AS are_words,
    list(space_after ORDER BY token_id) AS spaces,
    list(head_offset ORDER BY token_id) AS head_offsets,
    list(relation ORDER BY token_id) AS relations
FROM numbered;

CREATE TABLE memory.token_lines AS
SELECT document_id, line, flatten(list_select((SELECT token_ids FROM memory.chunk_book), chunk_ids)) AS token_ids
FROM memory.chunked_lines;

-- A line without tokens is no sentence, but it ends a paragraph.
CREATE TABLE memory.numbered_lines AS
WITH filled AS (
    SELECT document_id, line, len(token_ids) AS token_count
    FROM memory.token_lines
    WHERE token_count > 0
)
SELECT
    *,
    row_number() OVER in_order AS sentence_id,
    $first_position + sum(token_count) OVER in_order - token_count AS first_position,
    line - row_number() OVER (PARTITION BY document_id ORDER BY line) AS blank_lines_before
FROM filled
WINDOW in_order AS (ORDER BY document_id, line ROWS UNBOUNDED PRECEDING);

CREATE TABLE memory.sentence_lines AS
SELECT *, dense_rank() OVER (PARTITION BY document_id ORDER BY blank_lines_before) AS paragraph
FROM memory.numbered_lines;

INSERT INTO packed.sentences BY NAME
SELECT
    sentence_id,
    document_id,
    paragraph,
    first_position,
    token_count,
    list_sum(list_select((SELECT are_words FROM memory.chunk_book), token_ids)) AS word_count,
    list_select((SELECT type_ids FROM memory.chunk_book), token_ids) AS type_ids,
    list_select((SELECT spaces FROM memory.chunk_book), token_ids) AS spaces
FROM memory.token_lines
JOIN memory.sentence_lines USING (document_id, line)
ORDER BY sentence_id;
