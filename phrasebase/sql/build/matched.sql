-- For a corpus that is built anew, what kept.sql gives for a removal: the new numbers of what the old one had.

CREATE TABLE memory.kept AS
WITH both_texts AS (
    SELECT true AS is_old, document_id, position, form
    FROM unpacked('old.packed.sentences') JOIN old.main.lexicon USING (type_id)
    UNION ALL
    SELECT false, document_id, position, form
    FROM unpacked('corpus.packed.sentences') JOIN corpus.main.lexicon USING (type_id)
),
starts AS (
    SELECT true AS is_old, document_id, min(first_position) AS start FROM old.packed.sentences GROUP BY ALL
    UNION ALL
    SELECT false, document_id, min(first_position) FROM corpus.packed.sentences GROUP BY ALL
),
fingerprints AS (
    SELECT is_old, document_id, start, sum(hash(position - start, form)) AS fingerprint
    FROM both_texts
    JOIN starts USING (is_old, document_id)
    GROUP BY ALL
),
-- A name such as essays.csv#7 is only a place in a file, and says nothing once that file has changed.
named AS MATERIALIZED (
    SELECT
        *,
        document || if(starts_with(document, source_file || '#'), source_checksum, '') AS name,
        count(*) OVER (PARTITION BY is_old, name) = 1 AS has_own_name,
        count(*) OVER (PARTITION BY is_old, fingerprint) = 1 AS has_own_text
    FROM (
        SELECT true AS is_old, document_id, document, source_file, source_checksum, token_count FROM old.main.documents
        UNION ALL
        SELECT false, document_id, document, source_file, source_checksum, token_count FROM corpus.main.documents
    )
    LEFT JOIN fingerprints USING (is_old, document_id)
),
by_name AS (
    SELECT new, old
    FROM (FROM named WHERE NOT is_old AND has_own_name) AS new
    JOIN (FROM named WHERE is_old AND has_own_name) AS old USING (name)
),
by_text AS (
    SELECT new, old
    FROM (FROM named WHERE NOT is_old AND has_own_text AND document_id NOT IN (SELECT new.document_id FROM by_name)) AS new
    JOIN (FROM named WHERE is_old AND has_own_text AND document_id NOT IN (SELECT old.document_id FROM by_name)) AS old USING (fingerprint)
)
SELECT
    new.document_id,
    old.document_id AS _old_id,
    new.fingerprint = old.fingerprint AS is_unchanged,
    old.start - new.start AS shift,
    old.start AS old_first,
    old.start + old.token_count - 1 AS old_last
FROM (FROM by_name UNION ALL FROM by_text);

CREATE TABLE memory.kept_runs AS
SELECT shift, old_first, old_last
FROM memory.kept
WHERE is_unchanged;

CREATE TABLE memory.kept_sentences AS
SELECT new.sentence_id, old.sentence_id AS _old_id
FROM old.packed.sentences AS old
JOIN (FROM memory.kept WHERE is_unchanged) AS kept ON kept._old_id = old.document_id
JOIN corpus.packed.sentences AS new ON new.first_position = old.first_position - shift AND new.token_count = old.token_count;
