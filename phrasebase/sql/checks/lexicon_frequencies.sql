-- Every token is in the lexicon, whose frequencies, in all and by document, are those of the text.
WITH counted AS (
    SELECT document_id, type_id, count(*) AS frequency
    FROM (SELECT document_id, unnest(type_ids) AS type_id FROM packed.sentences)
    GROUP BY ALL
)
SELECT type_id
FROM lexicon
FULL JOIN (SELECT type_id, sum(frequency) AS total FROM counted GROUP BY type_id) USING (type_id)
WHERE frequency IS DISTINCT FROM total
UNION ALL
SELECT type_id
FROM counted
FULL JOIN packed.document_types AS stored USING (document_id, type_id)
WHERE counted.frequency IS DISTINCT FROM stored.frequency
