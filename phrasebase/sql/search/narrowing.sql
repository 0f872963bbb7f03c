-- Lists that are to be filtered by a pattern. Where one must be counted, only the sentences with a hit of the pattern can
-- add to the items that match, so the rest are not read.

-- That holds for patterns that mean the same as a search: plain words and whole wildcards.
CREATE MACRO can_narrow(pattern, is_regex, rules, n, min_frequency) AS
regexp_full_match(pattern, '(\* )*[\pL\pN]+( ([\pL\pN]+|\*))*')
AND NOT is_regex
AND n > 1
AND rules['attribute'] IN ('word', 'lemma')
AND NOT is_stored(rules, n, min_frequency);

CREATE MACRO narrowed(rules, hits) AS with_subcorpus(rules, 'sentence_id IN (SELECT sentence_id FROM ' || hits || ')');

CREATE MACRO ngrams_for(pattern, is_regex, rules, n, min_frequency, tags) AS TABLE
WITH everywhere AS (FROM ngram_list(rules, n, min_frequency, tags)),
with_pattern AS MATERIALIZED (SELECT sentence_id FROM plain_hits(pattern, rules)),
near_hits AS (FROM ngram_list(narrowed(rules, 'with_pattern'), n, min_frequency, tags))
FROM query_table(if(can_narrow(pattern, is_regex, rules, n, min_frequency), 'near_hits', 'everywhere'));

CREATE MACRO frames_for(pattern, is_regex, rules, n, min_frequency, slots, variant_floor) AS TABLE
WITH everywhere AS (FROM frame_list(rules, n, min_frequency, slots, variant_floor)),
with_pattern AS MATERIALIZED (SELECT sentence_id FROM plain_hits(pattern, rules)),
near_hits AS (FROM frame_list(narrowed(rules, 'with_pattern'), n, min_frequency, slots, variant_floor))
FROM query_table(if(can_narrow(pattern, is_regex, rules, n, min_frequency), 'near_hits', 'everywhere'));
