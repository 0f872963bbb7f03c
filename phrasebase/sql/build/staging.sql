-- Scratch tables, which live in memory or in the scratch folder and never in the corpus file.

-- What the loaders hand over: one sentence a line, and chunks between spaces. See loaders/document.py.
CREATE TABLE scratch.texts (document_id INTEGER, syntax VARCHAR, text VARCHAR);

CREATE TABLE scratch.chunk_tokens (
    chunk_id INTEGER,
    place INTEGER,
    frequency BIGINT,
    form VARCHAR,
    lemma VARCHAR,
    tag VARCHAR,
    upos VARCHAR,
    features VARCHAR,
    contraction VARCHAR,
    space_after BOOLEAN,
    head_offset INTEGER,
    relation VARCHAR
);

CREATE TABLE scratch.chunked_lines (document_id INTEGER, line INTEGER, chunk_ids INTEGER[]);
