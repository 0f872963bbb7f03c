-- From chunks to the lexicon and the packed sentences.

DROP TABLE scratch.texts;
DROP TABLE IF EXISTS scratch.lines;
DROP TABLE scratch.chunks;
DROP TYPE memory.known_chunk;

CREATE VIEW scratch.entries AS
SELECT *, struct_pack(form, lemma, tag, upos, features, contraction) AS entry
FROM scratch.chunk_tokens;

CREATE TABLE scratch.types AS
SELECT *, row_number() OVER (ORDER BY frequency DESC, entry)::INTEGER AS type_id, has_letter_or_digit(entry.form) AS is_word
FROM (
    SELECT entry, sum(frequency) AS frequency
    FROM scratch.entries
    GROUP BY entry
);

INSERT INTO lexicon BY NAME
SELECT type_id, entry.*, fold(entry.form) AS word, is_word, frequency
FROM scratch.types
ORDER BY type_id;

-- The tokens of all chunks end to end, and for each chunk id the places of its own among them.
CREATE TABLE memory.chunk_book AS
WITH numbered AS (
    SELECT *, row_number() OVER (ORDER BY chunk_id, place)::INTEGER AS token_id
    FROM scratch.entries
    JOIN scratch.types USING (entry)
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

-- A line without tokens is no sentence, but it ends a paragraph.
CREATE TABLE scratch.sentence_lines AS
WITH expanded AS (
    SELECT document_id, line, flatten(list_select((SELECT token_ids FROM memory.chunk_book), chunk_ids)) AS token_ids
    FROM scratch.chunked_lines
)
SELECT
    *,
    len(token_ids) AS token_count,
    row_number() OVER in_order AS sentence_id,
    (1 + sum(token_count) OVER in_order - token_count)::BIGINT AS first_position,
    lag((document_id, line + 1)) OVER in_order IS DISTINCT FROM (document_id, line) AS starts_paragraph
FROM expanded
WHERE len(token_ids) > 0
WINDOW in_order AS (ORDER BY document_id, line ROWS UNBOUNDED PRECEDING);

DROP TABLE scratch.chunked_lines;
DROP TABLE scratch.chunk_tokens;
DROP TABLE scratch.types;

INSERT INTO packed.sentences BY NAME
SELECT
    sentence_id,
    document_id,
    starts_paragraph,
    first_position,
    token_count,
    list_sum(list_select((SELECT are_words FROM memory.chunk_book), token_ids)) AS word_count,
    list_select((SELECT type_ids FROM memory.chunk_book), token_ids) AS type_ids,
    list_select((SELECT spaces FROM memory.chunk_book), token_ids) AS spaces
FROM scratch.sentence_lines;
