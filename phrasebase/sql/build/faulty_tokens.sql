-- In each document of the syntax that was just read, the first token that is too long or lacks its tag.
WITH faulty AS (
    SELECT chunk_id, form[:$longest + 1] AS form
    FROM scratch.chunk_tokens
    WHERE chunk_id >= $first_id AND (($needs_tag AND tag IS NULL) OR length(form) > $longest)
)
SELECT document_id, min(line), arg_min(form, line)
FROM (SELECT document_id, line, unnest(chunk_ids) AS chunk_id FROM scratch.chunked_lines)
JOIN faulty USING (chunk_id)
GROUP BY document_id
ORDER BY document_id;
