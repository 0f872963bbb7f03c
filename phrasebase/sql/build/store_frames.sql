INSERT INTO phrase_frames BY NAME
SELECT *, spell_frame(word_ids, (SELECT items FROM memory.book)) AS frame
FROM (FROM memory.frame_counts ORDER BY n, frequency DESC);
