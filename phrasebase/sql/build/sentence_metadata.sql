CREATE VIEW scratch.sentence_facts AS
WITH as_read AS (
    SELECT document_id, unnest(range(first_line, last_line + 1)) AS line, key, nullif(coalesce(reading, nfc_normalize(trim(value))), '') AS value
    FROM scratch.spans
    LEFT JOIN memory.readings USING (key, value)
)
SELECT sentence_id, key, value
FROM as_read
JOIN scratch.sentence_lines USING (document_id, line);

INSERT INTO sentence_metadata BY NAME
SELECT sentence_id$picks
FROM scratch.sentence_facts AS facts
WHERE key <> $tree
GROUP BY 1
ORDER BY 1;

INSERT INTO trees
SELECT sentence_id, value
FROM scratch.sentence_facts
WHERE key = $tree
ORDER BY sentence_id;

DROP TABLE scratch.spans;
