CREATE TABLE memory.book AS
FROM compile_codebook(rules());

INSERT INTO packed.codebook
FROM memory.book;

CREATE TABLE memory.encoded AS
FROM encoded_sentences('memory.book', rules());

CREATE VIEW memory.every_window AS
FROM windows('memory.encoded', $max_n);

CREATE TABLE memory.word_blocks AS
FROM tally_blocks('memory.every_window', 1);

INSERT INTO words
SELECT w1 AS word_id, (SELECT items FROM memory.book)[w1], sum(frequency), sum(bit_count(document_bits))
FROM memory.word_blocks
GROUP BY w1
ORDER BY w1;

INSERT INTO ngrams BY NAME
SELECT 1 AS n, word AS ngram, frequency, documents, [word_id] AS word_ids
FROM words
WHERE frequency >= $floor
ORDER BY word_id;

CREATE TABLE memory.ngram_counts (n INTEGER, word_ids INTEGER[], frequency BIGINT, documents INTEGER);

CREATE TABLE memory.frame_counts (
    n INTEGER,
    slot INTEGER,
    word_ids INTEGER[],
    frequency BIGINT,
    variants BIGINT,
    documents INTEGER,
    predictability DOUBLE,
    entropy DOUBLE
);
