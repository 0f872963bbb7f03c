-- Every sentence has its document, and a document's sizes are those of its sentences.
WITH counted AS (
    SELECT document_id, count(*) AS sentences, sum(token_count) AS tokens, sum(word_count) AS words
    FROM packed.sentences
    GROUP BY document_id
)
SELECT document_id
FROM documents
FULL JOIN counted USING (document_id)
WHERE (sentence_count, token_count, word_count)
    IS DISTINCT FROM (coalesce(counted.sentences, 0), coalesce(counted.tokens, 0), coalesce(counted.words, 0))
