-- Reads the texts of one syntax. Splitting at spaces is cheap and tokenising is not, so each distinct
-- chunk is tokenised once, and the running text becomes lists of chunk ids.

CREATE OR REPLACE TABLE scratch.lines AS
SELECT document_id, lines_before + generate_subscripts(lines, 1) AS line, unnest(lines) AS text
FROM (SELECT *, string_split(text, chr(10)) AS lines FROM scratch.texts WHERE syntax_id = $syntax_id);

CREATE OR REPLACE TABLE scratch.chunks AS
SELECT chunk, count(*) AS frequency
-- Splitting and unnesting in one SELECT would take quadratic time on a very long line.
FROM (SELECT unnest(chunks) AS chunk FROM (SELECT string_split(text, ' ') AS chunks FROM scratch.lines))
GROUP BY chunk;

-- Casting to an enum looks up every chunk of a list without disturbing its order.
CREATE OR REPLACE TYPE memory.known_chunk AS ENUM (SELECT chunk FROM scratch.chunks);

INSERT INTO scratch.chunked_lines
SELECT
    document_id,
    line,
    list_transform(string_split(text, ' ')::memory.known_chunk[], lambda chunk: $first_id + enum_code(chunk)::INTEGER)
FROM scratch.lines;

INSERT INTO scratch.chunk_tokens BY NAME
WITH split AS (
    SELECT
        $first_id + enum_code(chunk::memory.known_chunk)::INTEGER AS chunk_id,
        frequency,
        -- Each piece is a token and, if one follows it, a space.
        regexp_extract_all(if($syntax = 'columns', chunk, regexp_replace(chunk, $other_spaces, ' ', 'g')) || ' ', $token_pattern) AS pieces
    FROM scratch.chunks
),
pieces AS (
    SELECT chunk_id, frequency, generate_subscripts(pieces, 1) AS place, unnest(pieces) AS piece
    FROM split
),
tokens AS (
    SELECT *, replace(piece, ' ', '') AS token
    FROM pieces
),
untagged AS (
    SELECT chunk_id, place, frequency, token AS form, token <> piece AS space_after
    FROM tokens
),
-- The last separator splits, so 1-1/2/cd is the word 1-1/2. A token with no tag is caught afterwards.
tagged AS (
    SELECT
        chunk_id,
        place,
        frequency,
        true AS space_after,
        nullif(regexp_extract(token, format('^.+{0}([^{0}]+|{0})$', $syntax), 1), '') AS tag,
        coalesce(token[:-length(tag) - 2], token) AS form
    FROM tokens
),
fields AS (
    SELECT *, list_transform(string_split(replace(token, chr(30), ' '), chr(9)), lambda field: nullif(trim(field), '')) AS cells
    FROM tokens
),
named AS (
    SELECT
        chunk_id,
        place,
        frequency,
        token <> piece AS space_after,
        cells[list_position($columns, 'word')] AS form,
        -- The Sketch Engine's lempos is a lemma, a hyphen and a letter.
        coalesce(cells[list_position($columns, 'lemma')], regexp_replace(cells[list_position($columns, 'lempos')], '-.$', '')) AS lemma,
        cells[list_position($columns, 'upos')] AS upos,
        coalesce(cells[list_position($columns, 'tag')], cells[list_position($columns, 'upos')]) AS tag,
        nullif(cells[list_position($columns, 'features')], '_') AS features,
        cells[list_position($columns, 'contraction')][2:] AS contraction,
        cells[list_position($columns, 'head_offset')]::INTEGER AS head_offset,
        cells[list_position($columns, 'relation')] AS relation
    FROM fields
),
annotated AS (
    SELECT * REPLACE (if(lemma IN ('_', '<unknown>', '@card@', '@ord@', '__UNDEF__') AND lemma <> form, NULL, lemma) AS lemma)
    FROM named
    WHERE form IS NOT NULL
)
FROM query_table(CASE WHEN $syntax = 'columns' THEN 'annotated' WHEN $syntax IN ('/', '_') THEN 'tagged' ELSE 'untagged' END);
