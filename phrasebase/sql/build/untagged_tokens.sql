-- The first token without a tag in each document of the tagged syntax that was just read.
WITH untagged AS (
    SELECT chunk_id, form
    FROM scratch.chunk_tokens
    WHERE chunk_id >= $first_id AND tag IS NULL
)
SELECT document_id, min(line), arg_min(form, line)
FROM (SELECT document_id, line, unnest(chunk_ids) AS chunk_id FROM scratch.chunked_lines)
JOIN untagged USING (chunk_id)
GROUP BY document_id
ORDER BY document_id;
