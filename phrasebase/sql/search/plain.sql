-- The search language, short of CQL, which Python compiles to a table of hits.

CREATE MACRO is_mark_term(term, rules) AS
rules['attribute'] NOT IN ('tag', 'upos') AND regexp_full_match(term, '(\\[^\pL\pN]|[^\pL\pN*?\\])+|\?');

-- A search's alternative phrases as lists of terms, the longest first.
CREATE MACRO phrases_of(search, rules) AS
list_transform(
    list_reverse_sort(list_transform(
        list_transform(alternatives(search), lambda phrase: list_filter(
            terms(phrase), lambda term: NOT (rules['punctuation'] = 'skip' AND is_mark_term(term, rules))
        )),
        lambda phrase: (len(phrase), phrase)
    )),
    lambda sized: if(sized[1] > 0, sized[2], error('The search has no word in it. To find marks, keep punctuation.'))
);

-- A wildcard stands for words only, but a mark that is typed is found. A word given without its tag may have any.
CREATE MACRO term_test(term, rules) AS
format(
    '{} AND (is_counted OR {})',
    if(
        regexp_matches(term, '[*?|\\]') OR rules['attribute'] = 'word/tag',
        format('regexp_full_match(item, {})', quoted(term_regex(term, rules) || if(rules['attribute'] = 'word/tag' AND term NOT LIKE '%/%', '/[^/]+', ''))),
        'item = ' || quoted(fold_term(term, rules))
    ),
    is_mark_term(term, rules)
);

CREATE MACRO tested_hits(tests, sequences, rules) AS TABLE
WITH entries AS (FROM type_items(rules)),
term_masks AS MATERIALIZED (FROM type_masks('entries', tests))
FROM sequence_hits('term_masks', sequences, rules['within'], rules['punctuation'] = 'skip');

CREATE MACRO rules_sql(rules) AS
format(
    '{{"within": {}::VARCHAR, "attribute": {}, case_sensitive: {}, punctuation: {}}}',
    quoted(rules['within']), quoted(rules['attribute']), rules['case_sensitive'], quoted(rules['punctuation'])
);

-- Each of these two hands what it has worked out to the next as constants, which plans faster.
CREATE MACRO phrase_hits(phrases, rules) AS TABLE
FROM query(format(
    'FROM tested_hits([{}, {}], {}, {})',
    quoted(if(rules['punctuation'] = 'skip', 'NOT is_counted', 'false')),
    joined([quoted(term_test(term, rules)) FOR term IN list_sort(list_distinct(flatten(phrases)))], ', '),
    [[list_position(list_sort(list_distinct(flatten(phrases))), term) FOR term IN phrase] FOR phrase IN phrases]::VARCHAR,
    rules_sql(rules)
));

CREATE MACRO plain_hits(search, rules) AS TABLE
FROM query(format(
    'FROM phrase_hits([{}], {})',
    joined(['[' || joined([quoted(term) FOR term IN phrase], ', ') || ']' FOR phrase IN phrases_of(search, rules)], ', '),
    rules_sql(rules)
));

-- A list of phrases that has more terms than a mask has bits is searched for in batches.
CREATE MACRO listed_hits(phrases, batch, rules) AS TABLE
WITH in_batches AS (
    FROM query(joined([
        format('FROM plain_hits({}, {})', quoted(joined(phrases[start:start + batch - 1], ' | ')), rules_sql(rules))
        FOR start IN range(1, len(phrases) + 1, batch)
    ], ' UNION ALL '))
),
longest AS (SELECT sentence_id, position, max(last_position) AS last_position FROM each_hit('in_batches') GROUP BY ALL)
FROM gathered('longest', rules['within']);

-- As in Church et al., ? stands for a missing subject or object.
CREATE MACRO role_matches(lemma, pattern) AS
CASE
    WHEN pattern IS NULL THEN true
    WHEN pattern = '?' THEN lemma IS NULL
    ELSE regexp_full_match(lemma, term_regex(coalesce(pattern, '*'), rules(attribute := 'lemma')))
END;

CREATE MACRO parsed(name, within) AS TABLE
WITH whole AS (FROM query_table(name)),
part AS (FROM whole WHERE sentence_id IN (SELECT sentence_id FROM subcorpus(within)))
FROM query_table(CASE
    WHEN NOT setting('has_parses') THEN error(lacking('dependency parses'))
    WHEN within IS NULL THEN 'whole'
    ELSE 'part'
END);

CREATE MACRO matching_triples(subject, verb, object, within) AS TABLE
FROM parsed('main.triples', within) AS found
WHERE role_matches(found.subject, subject) AND role_matches(found.verb, verb) AND role_matches(found.object, object);

CREATE MACRO role_in(search, role) AS nullif(regexp_extract(search, '(?:^|\s)' || role || ':(\S+)', 1), '');

CREATE MACRO is_cql(search) AS
regexp_matches(search, '^[(\s]*(@|\w+:)?(\[.|".|<s>|''[^'' ]+''( |$))|\b(word|lemma|tag|pos|upos) ?!?= ?["'']');

CREATE MACRO single_hits(search, rules) AS TABLE
WITH of_words AS (FROM plain_hits(search, rules)),
of_many AS (FROM listed_hits(alternatives(search), 120 // pattern_length(search), rules)),
of_table AS (FROM gathered(search[7:], rules['within'])),
verbs AS (
    SELECT DISTINCT sentence_id, position, position AS last_position
    FROM matching_triples(role_in(search, 'subject'), role_in(search, 'verb'), role_in(search, 'object'), rules['within'])
),
of_triples AS (FROM gathered('verbs', rules['within']))
FROM query_table(CASE
    WHEN regexp_full_match(search, 'table:\S+') THEN 'of_table'
    WHEN regexp_full_match(search, '((subject|verb|object):\S+\s*)+')
        AND list_unique(regexp_extract_all(search, '(\w+):\S+', 1)) = len(terms(search)) THEN 'of_triples'
    WHEN regexp_matches(search, '(^|\s)(subject|verb|object):\S')
        THEN error('A search for triples has only subject:, verb: and object:, each once and each with a lemma.')
    WHEN is_cql(search) THEN error('CQL needs the phrasebase program or its Python package.')
    WHEN len(terms(search)) > 120 AND pattern_length(search) <= 120 THEN 'of_many'
    ELSE 'of_words'
END);

-- In "bank & river & !money" the hits are those of bank, in the sentences or documents that meet the rest.
CREATE MACRO hits(search, rules, unit := 'sentence') AS TABLE
FROM query(joined(
    list_transform(regexp_split_to_array(search, '\s+&\s+'), lambda part, place: format(
        if(place = 1, '{0} WHERE true', 'AND {1} looked_up({2} IN (SELECT {2} {0}))'),
        format('FROM single_hits({}, {})', quoted(trim(regexp_replace(part, if(place = 1, '^(.)', '^!(.)'), '\1'))), rules_sql(rules)),
        if(part LIKE '!_%', 'NOT', ''),
        if(unit = 'document', 'document_id', 'sentence_id')
    )),
    ' '
));

-- Takes away the special meaning of every character but those in kept.
CREATE MACRO escaped(search, kept := ' ') AS regexp_replace(search, '[^\pL\pN\pM/\s' || kept || ']', '\\\0', 'g');
