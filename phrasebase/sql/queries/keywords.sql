/*
summary = "Compare a subcorpus with the rest, another subcorpus, another corpus or a frequency list."
title = "Keywords"
purpose = "Compare"
rank = 1
usual = ["items", "n", "direction"]
plot = ["keyness"]
examples = [
    'keywords DB --within "year > 2000"',
    """keywords DB --within "party = 'Democratic' AND year > 1945" --against "party = 'Republican' AND year > 1945" --n 3""",
    'keywords DB --within "year < 1900" --items frames --n 4 --direction negative',
    'keywords DB --within "year < 1900" --frame "the * of the" --as-choices',
    'keywords DB --within "year > 1945" --search "however | therefore | in fact" --direction both',
]
footnotes = ["tests"]
brief = ["item", "frequency", "reference_frequency", "documents", "reference_documents", "log_likelihood", "log_ratio", "keyness"]

[parameters.within]
help = "The target: a saved subcorpus, or an SQL condition on metadata. By default all that is not the reference."

[parameters.against]
type = "reference"
help = "The reference: a subcorpus, another corpus file, or a frequency list. By default the rest of the corpus."

[parameters.frame]
type = "text"
help = "Compare the fillers of this frame."

[parameters.search]
required = false
help = "Compare the different things that this search finds, such as the connectors of however | in fact."

[parameters.as_choices]
type = "flag"
help = "Take each side's size as the total of its fillers or hits, and not of its words: which is chosen, where one is?"

[parameters.items]
type = "text"
choices = ["ngrams", "frames", "fillers", "hits", "posgrams", "chargrams", "triples"]
help = "What to compare. By default n-grams, of which words are those of length 1; or the frame's fillers, or the search's hits."
otherwise = "CASE WHEN $frame IS NOT NULL THEN 'fillers' WHEN $search IS NOT NULL THEN 'hits' ELSE 'ngrams' END"

[parameters.n]
help = "Length of the items. By default that of the pattern; else 1 for n-grams, and 3 for the others."
otherwise = """CASE
    WHEN $items = 'ngrams' THEN coalesce(pattern_length($matching, $regex), 1)
    WHEN $items IN ('frames', 'posgrams') THEN coalesce(nullif(pattern_length($matching, $regex), 1), 3)
    WHEN $items = 'chargrams' THEN 3
END"""

[parameters.direction]
type = "text"
choices = ["positive", "negative", "both", "stable"]
default = "positive"
help = "Items that are commoner in the target, rarer there, either, or most surely alike."

[parameters.min_frequency]
help = "Keep items that occur at least this often on one side. The other side's count is exact, however low."

[parameters.min_documents]
help = "Keep items that occur in at least this many documents on one side."

[parameters.correction]
type = "text"
choices = ["bonferroni", "fdr", "none"]
default = "bonferroni"
help = "How p-values allow for the number of items that reach the least frequency."

[parameters.max_p]
type = "number"
minimum = 0
maximum = 1
help = "Keep items whose corrected p-value is at most this."

[parameters.confidence]
type = "number"
minimum = 0.5
maximum = 0.9999
default = 0.95
help = "The level of Log Ratio's confidence interval."

[parameters.added]
type = "number"
minimum = 0
default = 1
help = "What simple maths adds to both rates per million. More favours commoner items."

[parameters.kind]
derived = true
otherwise = """CASE
    WHEN $within IS NULL AND $against IS NULL THEN error('Say what to compare: give --within, --against or both.')
    WHEN ($frame IS NULL) = ($items = 'fillers') THEN error('To compare fillers, give --frame and no other --items.')
    WHEN ($search IS NULL) = ($items = 'hits') THEN error('To compare hits, give --search and no other --items.')
    WHEN $as_choices AND $items NOT IN ('fillers', 'hits') THEN error('Choices are among the fillers of --frame, or the hits of --search.')
    ELSE $items
END"""

[parameters.pattern]
otherwise = "pattern_regex($matching, $regex, if($items = 'posgrams', with_attribute($rules, 'tag'), $rules))"
*/
WITH in_target AS MATERIALIZED (
    -- What is frequent in an outside reference may be below the floor of this whole corpus.
    FROM sized_list(
        $kind, with_subcorpus($rules, $target), $n, coalesce($frame, $search, $slots), if($against LIKE 'table:%', 1, $min_frequency)
    )
),
counted_reference AS (
    SELECT *, 0 AS unlisted
    FROM sized_list($items, with_subcorpus($rules, $reference), $n, coalesce($frame, $search, $slots), $min_frequency)
),
in_reference AS MATERIALIZED (
    FROM query_table(if($against LIKE 'table:%', $against[7:], 'counted_reference'))
),
sizes AS MATERIALIZED (
    SELECT
        (SELECT if($as_choices, sum(frequency)::BIGINT, any_value(size)) FROM in_target) AS p,
        (SELECT any_value(document_count) FROM in_target) AS target_documents,
        CASE (SELECT count(*) FROM subcorpus($target) WHERE sentence_id IN (SELECT sentence_id FROM subcorpus(if($against LIKE 'table:%', 'false', $reference))))
            WHEN 0 THEN if($as_choices, sum(frequency)::BIGINT, coalesce($reference_size, any_value(size)))
            ELSE error('The two sides overlap, so they cannot be compared. Leave out --against to compare with the rest.')
        END AS q,
        any_value(document_count) AS all_reference_documents,
        any_value(unlisted) AS unlisted
    FROM in_reference
),
paired AS MATERIALIZED (
    SELECT
        item,
        coalesce(here.frequency, 0) AS a,
        -- A list that was cut at a floor says only that an item is below it. The highest such count is the careful guess.
        coalesce(there.frequency, sizes.unlisted) AS b,
        there.frequency IS NULL AND sizes.unlisted > 0 AS is_guessed,
        coalesce(here.documents, 0) AS documents,
        if(all_reference_documents IS NOT NULL, coalesce(there.documents, 0), NULL) AS reference_documents,
        sizes.*
    FROM (FROM in_target WHERE item IS NOT NULL) AS here
    FULL JOIN (FROM in_reference WHERE item IS NOT NULL) AS there USING (item)
    CROSS JOIN sizes
),
tested AS MATERIALIZED (
    SELECT *, key_likelihood(a, p, b, q) AS log_likelihood, key_log_ratio(a, p, b, q) AS log_ratio
    FROM paired
    WHERE greatest(a, if(is_guessed, 0, b)) >= $min_frequency AND NOT (is_guessed AND a / p <= b / q)
),
one_by_one AS (
    SELECT *, at_most_one(chi_square_p(log_likelihood) * if($correction = 'none', 1, (SELECT count(*) FROM tested))) AS p_value
    FROM tested
),
-- Benjamini and Hochberg's false discovery rate.
stepwise AS (
    SELECT *, at_most_one(min(scaled) OVER (ORDER BY abs(log_likelihood))) AS p_value
    FROM (
        SELECT *, chi_square_p(log_likelihood) * count(*) OVER () / count(*) OVER (ORDER BY abs(log_likelihood) DESC) AS scaled
        FROM tested
    )
),
untested AS (
    SELECT *, NULL::DOUBLE AS p_value
    FROM tested
),
ranked AS (
    SELECT
        *,
        log_likelihood * if(
            log_likelihood > 0, reach(a, documents, target_documents), reach(b, reference_documents, all_reference_documents)
        ) AS keyness,
        if($direction = 'stable', abs(log_ratio) + 2 * log_ratio_error(a, p, b, q), -abs(keyness)) AS merit
    FROM query_table(CASE
        WHEN has_python_functions() THEN if($correction = 'fdr', 'stepwise', 'one_by_one')
        WHEN $max_p IS NOT NULL THEN error('p-values need the phrasebase program or its Python package.')
        ELSE 'untested'
    END)
    WHERE CASE $direction WHEN 'positive' THEN a / p > b / q WHEN 'negative' THEN a / p < b / q ELSE true END
        AND greatest(documents, coalesce(reference_documents, if(b > 0, $min_documents, 0))) >= $min_documents
        AND ($max_p IS NULL OR p_value <= $max_p)
        AND matches(item, $pattern)
    ORDER BY merit NULLS LAST, item
    LIMIT nullif($top, 0)
),
with_margins AS (
    SELECT *, margin_of_error(log_ratio_error(a, p, b, q), $confidence) AS margin
    FROM ranked
),
without_margins AS (
    SELECT *, NULL::DOUBLE AS margin
    FROM ranked
)
SELECT
    item,
    a AS frequency,
    if(is_guessed, NULL, b) AS reference_frequency,
    per_million(a, p) AS per_million,
    per_million(reference_frequency, q) AS reference_per_million,
    documents,
    reference_documents,
    log_likelihood,
    p_value,
    log_ratio,
    log_ratio - margin AS log_ratio_low,
    log_ratio + margin AS log_ratio_high,
    percent_diff(a, p, b, q) AS percent_diff,
    odds_ratio(a, p, b, q) AS odds_ratio,
    simple_maths(a, p, b, q, $added) AS simple_maths,
    contrast_t(a, p, b, q, if($items = 'ngrams' AND $n = 1, (SELECT count(*) FROM paired), (SELECT count(*) FROM tested))) AS t_score,
    key_likelihood(documents, target_documents, reference_documents, all_reference_documents) AS document_keyness,
    keyness,
    (SELECT count(*) FROM tested) AS tests
FROM query_table(if(has_python_functions(), 'with_margins', 'without_margins'))
ORDER BY merit NULLS LAST, item
