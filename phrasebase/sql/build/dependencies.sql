INSERT INTO dependencies
WITH unpacked AS (
    SELECT
        unnest(range(first_position, first_position + token_count)) AS position,
        unnest(list_select((SELECT head_offsets FROM memory.chunk_book), token_ids)) AS head_offset,
        unnest(list_select((SELECT relations FROM memory.chunk_book), token_ids)) AS relation
    FROM scratch.sentence_lines
)
-- The root is its own head in the loaders' records, and has none here.
SELECT position, position + nullif(head_offset, 0), relation
FROM unpacked
WHERE head_offset IS NOT NULL
ORDER BY position;
