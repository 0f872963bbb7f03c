INSERT INTO chargrams BY NAME
SELECT $n AS n, *
FROM tally_chargrams('memory.word_blocks', 'memory.book', $n, $floor)
ORDER BY frequency DESC, chargram;
