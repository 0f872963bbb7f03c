CREATE TABLE memory.book AS
FROM compile_codebook(rules());

INSERT INTO packed.codebook
FROM memory.book;

INSERT INTO packed.document_types
SELECT document_id, type_id, count(*)
FROM (SELECT document_id, unnest(type_ids) AS type_id FROM packed.sentences)
GROUP BY ALL;

CREATE TABLE scratch.encoded AS
FROM encoded_sentences('memory.book', rules());

CREATE TABLE scratch.word_blocks AS
FROM item_blocks('memory.book', NULL);

INSERT INTO words
SELECT w1 AS word_id, (SELECT items FROM memory.book)[w1], sum(frequency), sum(bit_count(document_bits))
FROM scratch.word_blocks
GROUP BY w1
ORDER BY w1;

INSERT INTO ngrams BY NAME
SELECT 1 AS n, word AS ngram, frequency, documents, [word_id] AS word_ids
FROM words
WHERE frequency >= $floor
ORDER BY word_id;
