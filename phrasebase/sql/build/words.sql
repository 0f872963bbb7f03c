CREATE TABLE memory.book AS
FROM compile_codebook(rules());

INSERT INTO packed.codebook
FROM memory.book;

-- A stored sequence has only words that reach the floor themselves, and a shorter list is quicker to look into.
CREATE TABLE memory.spelling AS
SELECT items[:len([f FOR f IN frequencies IF f >= $floor])] AS items
FROM memory.book;

CREATE TABLE memory.encoded AS
FROM encoded_sentences('memory.book', rules());

CREATE TABLE scratch.word_blocks AS
FROM item_blocks('memory.book', NULL);

INSERT INTO words
SELECT w1 AS word_id, (SELECT items FROM memory.book)[w1], frequency, documents
FROM sum_blocks('scratch.word_blocks', 1, 1)
ORDER BY w1;

INSERT INTO ngrams BY NAME
SELECT 1 AS n, word AS ngram, frequency, documents, [word_id] AS word_ids
FROM words
WHERE frequency >= $floor
ORDER BY word_id;

CREATE TABLE memory.ngram_counts (n INTEGER, word_ids INTEGER[], frequency BIGINT, documents INTEGER);
CREATE TABLE memory.frame_counts AS FROM memory.ngram_counts;
CREATE TABLE memory.posgram_counts (n INTEGER, word_ids INTEGER[], frequency BIGINT, variants BIGINT, documents INTEGER);
