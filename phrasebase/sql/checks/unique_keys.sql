-- No two rows of a table share a key.
SELECT 'lexicon', type_id::VARCHAR FROM lexicon GROUP BY type_id HAVING count(*) > 1
UNION ALL SELECT 'packed.sentences', sentence_id::VARCHAR FROM packed.sentences GROUP BY sentence_id HAVING count(*) > 1
UNION ALL SELECT 'sentence_metadata', sentence_id::VARCHAR FROM sentence_metadata GROUP BY sentence_id HAVING count(*) > 1
UNION ALL SELECT 'dependencies', position::VARCHAR FROM dependencies GROUP BY position HAVING count(*) > 1
UNION ALL SELECT 'words', word FROM words GROUP BY word HAVING count(*) > 1
UNION ALL SELECT 'ngrams', ngram FROM ngrams GROUP BY ngram HAVING count(*) > 1
UNION ALL SELECT 'phrase_frames', frame FROM phrase_frames GROUP BY frame HAVING count(*) > 1
UNION ALL SELECT 'pos_grams', posgram FROM pos_grams GROUP BY posgram HAVING count(*) > 1
UNION ALL SELECT 'chargrams', chargram FROM chargrams GROUP BY chargram HAVING count(*) > 1
