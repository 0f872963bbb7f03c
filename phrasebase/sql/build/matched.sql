-- For a corpus that is built anew, what kept.sql gives for a removal: the new numbers of what the old one had.

CREATE TABLE memory.both_texts AS
WITH spelled AS (
    SELECT true AS is_old, *, list_select((SELECT list(hash(form) ORDER BY type_id) FROM old.main.lexicon), type_ids) AS forms
    FROM old.packed.sentences
    UNION ALL
    SELECT false, *, list_select((SELECT list(hash(form) ORDER BY type_id) FROM corpus.main.lexicon), type_ids)
    FROM corpus.packed.sentences
),
hashed AS (SELECT is_old, document_id, sentence_id, first_position, token_count, hash(forms) AS wording FROM spelled)
SELECT *, row_number() OVER (PARTITION BY is_old, document_id, wording ORDER BY sentence_id) AS repetition
FROM hashed;

CREATE TABLE memory.kept AS
WITH described AS MATERIALIZED (
    SELECT
        is_old,
        document_id,
        document,
        fingerprint,
        -- A name such as essays.csv#7 is only a place in a file.
        starts_with(document, source_file || '#') AS is_numbered,
        count(*) OVER (PARTITION BY is_old, fingerprint) = 1 AS has_own_text
    FROM (
        SELECT true AS is_old, document_id, document, source_file FROM old.main.documents
        UNION ALL
        SELECT false, document_id, document, source_file FROM corpus.main.documents
    )
    LEFT JOIN (SELECT is_old, document_id, sum(wording) AS fingerprint FROM memory.both_texts GROUP BY ALL) USING (is_old, document_id)
),
new AS (FROM described WHERE NOT is_old),
old AS (FROM described WHERE is_old),
namesakes AS (
    SELECT new.document_id, old.document_id AS _old_id, new.fingerprint = old.fingerprint AS is_same, new.is_numbered
    FROM new
    JOIN old USING (document)
),
overlapping AS (
    FROM namesakes
    WHERE is_numbered AND NOT is_same AND EXISTS (
        FROM memory.both_texts AS a
        JOIN memory.both_texts AS b USING (wording)
        WHERE NOT a.is_old AND a.document_id = namesakes.document_id AND b.is_old AND b.document_id = _old_id AND a.token_count > 4
    )
),
-- The surest evidence is name and text; then the text; then a real name; then a row number and a sentence.
pairs AS (
    SELECT document_id, _old_id, if(is_same, 1, 3) AS doubt FROM namesakes WHERE is_same OR NOT is_numbered
    UNION ALL
    SELECT new.document_id, old.document_id, 2 FROM new JOIN old USING (fingerprint) WHERE new.has_own_text AND old.has_own_text
    UNION ALL
    SELECT document_id, _old_id, 4 FROM overlapping
),
surest AS (
    FROM pairs
    QUALIFY doubt = min(doubt) OVER (PARTITION BY document_id) AND doubt = min(doubt) OVER (PARTITION BY _old_id)
)
SELECT document_id, _old_id
FROM surest
QUALIFY count(*) OVER (PARTITION BY document_id) = 1 AND count(*) OVER (PARTITION BY _old_id) = 1;

CREATE TABLE memory.kept_sentences AS
SELECT
    new.sentence_id,
    old.sentence_id AS _old_id,
    old.first_position - new.first_position AS shift,
    old.first_position AS old_first,
    old.first_position + old.token_count - 1 AS old_last
FROM memory.kept
JOIN (FROM memory.both_texts WHERE is_old) AS old ON old.document_id = kept._old_id
JOIN (FROM memory.both_texts WHERE NOT is_old) AS new
    ON new.document_id = kept.document_id AND new.wording = old.wording AND new.repetition = old.repetition;

CREATE TABLE memory.kept_runs AS
SELECT shift, min(old_first) AS old_first, max(old_last) AS old_last
FROM (SELECT *, _old_id - row_number() OVER (PARTITION BY shift ORDER BY _old_id) AS run FROM memory.kept_sentences)
GROUP BY shift, run;

DROP TABLE memory.both_texts;
