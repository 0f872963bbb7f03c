INSERT INTO documents BY NAME
WITH sizes AS (
    SELECT document_id, count(*) AS sentences, sum(token_count) AS tokens, sum(word_count) AS words
    FROM packed.sentences
    GROUP BY document_id
)
SELECT
    described.*,
    coalesce(sizes.sentences, 0) AS sentence_count,
    coalesce(sizes.tokens, 0) AS token_count,
    coalesce(sizes.words, 0) AS word_count
FROM memory.described_documents AS described
LEFT JOIN sizes USING (document_id)
ORDER BY document_id;

INSERT INTO sentence_metadata BY NAME
SELECT COLUMNS(lambda name: name NOT IN ('document_id', 'source_line'))
FROM memory.described_sentences
JOIN (SELECT document_id, line AS source_line, sentence_id FROM scratch.sentence_lines) USING (document_id, source_line)
ORDER BY sentence_id;

DROP TABLE scratch.sentence_lines;
DROP TABLE memory.chunk_book;
