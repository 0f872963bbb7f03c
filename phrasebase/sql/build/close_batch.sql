-- From a batch's chunks to its types and its numbered sentences.

CREATE OR REPLACE TABLE scratch.texts AS FROM scratch.texts LIMIT 0;
DROP TABLE IF EXISTS scratch.lines;
DROP TABLE scratch.chunks;
DROP TYPE memory.known_chunk;

CREATE OR REPLACE VIEW scratch.entries AS
SELECT *, struct_pack(form, lemma, tag, upos, features, contraction) AS entry
FROM scratch.chunk_tokens;

INSERT INTO scratch.batch_types
SELECT $batch, row_number() OVER (), entry, frequency, has_letter_or_digit(entry.form)
FROM (SELECT entry, sum(frequency) AS frequency FROM scratch.entries GROUP BY entry);

-- The tokens of all chunks end to end, and for each chunk id the places of its own among them.
CREATE TABLE memory.chunk_book AS
WITH numbered AS (
    SELECT *, row_number() OVER (ORDER BY chunk_id, place)::INTEGER AS token_id
    FROM scratch.entries
    JOIN (FROM scratch.batch_types WHERE batch = $batch) USING (entry)
),
by_chunk AS (
    SELECT chunk_id, coalesce(range(min(token_id), max(token_id) + 1), [])::INTEGER[] AS token_ids
    FROM range(1, $chunk_count + 1) AS every_chunk(chunk_id)
    LEFT JOIN numbered USING (chunk_id)
    GROUP BY chunk_id
)
SELECT
    (SELECT list(token_ids ORDER BY chunk_id) FROM by_chunk) AS token_ids,
    list(own_id ORDER BY token_id) AS own_ids,
    list(is_word ORDER BY token_id) AS are_words,
    list(space_after ORDER BY token_id) AS spaces,
    list(head_offset ORDER BY token_id) AS head_offsets,
    list(relation ORDER BY token_id) AS relations
FROM numbered;

-- A line without tokens is no sentence, but it ends a paragraph.
CREATE TABLE scratch.numbered AS
WITH expanded AS MATERIALIZED (
    SELECT document_id, line, flatten(list_select((SELECT token_ids FROM memory.chunk_book), chunk_ids)) AS token_ids
    FROM scratch.chunked_lines
)
SELECT
    *,
    len(token_ids) AS token_count,
    $last_sentence + row_number() OVER in_order AS sentence_id,
    ($last_position + 1 + sum(token_count) OVER in_order - token_count)::BIGINT AS first_position,
    lag((document_id, line + 1), 1, ($last_document, $last_line + 1)) OVER in_order <> (document_id, line) AS starts_paragraph
FROM expanded
WHERE len(token_ids) > 0
WINDOW in_order AS (ORDER BY document_id, line ROWS UNBOUNDED PRECEDING);

INSERT INTO scratch.sentence_lines BY NAME
SELECT
    $batch AS batch,
    * EXCLUDE (token_ids),
    list_sum(list_select((SELECT are_words FROM memory.chunk_book), token_ids)) AS word_count,
    list_select((SELECT own_ids FROM memory.chunk_book), token_ids) AS own_ids,
    list_select((SELECT spaces FROM memory.chunk_book), token_ids) AS spaces
FROM scratch.numbered;

INSERT INTO dependencies
WITH unpacked AS (
    SELECT
        unnest(range(first_position, first_position + token_count)) AS position,
        unnest(list_select((SELECT head_offsets FROM memory.chunk_book), token_ids)) AS head_offset,
        unnest(list_select((SELECT relations FROM memory.chunk_book), token_ids)) AS relation
    FROM scratch.numbered
    SEMI JOIN (FROM scratch.chunk_tokens WHERE head_offset IS NOT NULL LIMIT 1) ON true
)
-- The root is its own head in the loaders' records, and has none here.
SELECT position, position + nullif(head_offset, 0), relation
FROM unpacked
WHERE head_offset IS NOT NULL
ORDER BY position;

DROP TABLE scratch.numbered;
DROP TABLE scratch.chunked_lines;
DROP TABLE scratch.chunk_tokens;
DROP TABLE memory.chunk_book;

SELECT sentence_id, first_position + token_count - 1, document_id, line
FROM scratch.sentence_lines
WHERE batch = $batch
ORDER BY sentence_id DESC
LIMIT 1;
