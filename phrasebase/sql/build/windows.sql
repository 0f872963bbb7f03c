CREATE TABLE memory.ngram_windows AS
FROM windows('scratch.encoded', greatest($max_n, 2))
WHERE w1 > 0 AND w2 > 0;

DROP TABLE scratch.encoded;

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
