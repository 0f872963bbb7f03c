-- The word list and the codebook agree with the lexicon, and add up to the size of the corpus.
WITH compiled AS MATERIALIZED (FROM compile_codebook(rules()))
SELECT word
FROM words
FULL JOIN (SELECT unnest(items) AS word, unnest(frequencies) AS expected FROM compiled) USING (word)
WHERE frequency IS DISTINCT FROM expected
UNION ALL
SELECT 'the codebook' WHERE (SELECT compiled FROM compiled) IS DISTINCT FROM (SELECT codebook FROM packed.codebook)
UNION ALL
SELECT 'the total' FROM words HAVING sum(frequency) IS DISTINCT FROM corpus_size(rules())
