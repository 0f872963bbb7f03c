-- No n-gram is more frequent, or in more documents, than its beginning.
SELECT longer.ngram
FROM ngrams AS longer
LEFT JOIN ngrams AS shorter ON shorter.word_ids = longer.word_ids[:-2]
WHERE longer.n > 1 AND NOT coalesce(shorter.frequency >= longer.frequency AND shorter.documents >= longer.documents, false)
