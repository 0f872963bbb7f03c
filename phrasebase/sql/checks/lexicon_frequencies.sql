-- Every token is in the lexicon, whose frequencies are those of the text.
WITH counted AS (
    SELECT type_id, count(*) AS frequency
    FROM (SELECT unnest(type_ids) AS type_id FROM packed.sentences)
    GROUP BY type_id
)
SELECT type_id, form
FROM lexicon
FULL JOIN counted USING (type_id)
WHERE lexicon.frequency IS DISTINCT FROM counted.frequency
