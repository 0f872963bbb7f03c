-- Every stored n-gram has all its frames, and no frame counts less than its stored variants do.
SELECT frame
FROM phrase_frames
JOIN (SELECT frame, sum(frequency) AS listed_frequency, count(*) AS listed FROM frame_variants GROUP BY frame) USING (frame)
WHERE frequency < listed_frequency OR variants < listed
UNION ALL
SELECT 'frames are missing'
WHERE setting('frames') AND (SELECT count(*) FROM frame_variants) <> (SELECT sum(n) FROM ngrams WHERE n > 1)
