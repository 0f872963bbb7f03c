-- What the summary should mention about the documents that were just read.
WITH fingerprints AS (
    SELECT document_id, sum(hash(type_ids)) AS fingerprint
    FROM packed.sentences
    -- Only documents of one size can be the same, and very short ones may well be by chance.
    WHERE document_id IN (SELECT document_id FROM documents WHERE word_count >= 10 QUALIFY count(*) OVER (PARTITION BY token_count) > 1)
    GROUP BY document_id
),
remarks AS (
    SELECT 'names' AS kind, document AS remark, max(document_id) AS latest
    FROM documents
    GROUP BY document
    HAVING count(*) > 1
    UNION ALL
    SELECT 'empty', document, document_id
    FROM documents
    WHERE word_count = 0
    UNION ALL
    SELECT 'twins', array_to_string(min_by(document, document_id, 3), ' = '), max(document_id)
    FROM fingerprints
    JOIN (SELECT document_id, document FROM documents) USING (document_id)
    GROUP BY fingerprint
    HAVING count(*) > 1
)
SELECT kind, list(remark ORDER BY latest)
FROM remarks
WHERE latest > $kept
GROUP BY kind
ORDER BY kind;
