-- Scratch tables, which live in memory or in the scratch folder and never in the corpus file.

-- What the loaders hand over: one sentence a line, and chunks between spaces. See loaders/document.py.
CREATE OR REPLACE TABLE scratch.texts (document_id INTEGER, lines_before INTEGER, syntax_id INTEGER, text VARCHAR);

-- Metadata that holds for some of a document's lines.
CREATE OR REPLACE TABLE scratch.spans (document_id INTEGER, first_line INTEGER, last_line INTEGER, key VARCHAR, value VARCHAR);

CREATE OR REPLACE TABLE scratch.chunk_tokens (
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

CREATE OR REPLACE TABLE scratch.chunked_lines (document_id INTEGER, line INTEGER, chunk_ids INTEGER[]);
