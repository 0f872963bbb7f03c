INSERT INTO chargrams BY NAME
SELECT $n AS n, *
FROM tally_chargrams('scratch.word_blocks', 'memory.book', $n, $floor)
ORDER BY frequency DESC, chargram;
