-- Subject-verb-object triples and other grammatical relations, from Universal Dependencies or from the
-- labels of spaCy's English models.

-- First the second scheme is put in terms of the first, where a noun heads its preposition.
CREATE TABLE scratch.nodes AS
WITH entries AS (
    SELECT
        type_id,
        fold(coalesce(lemma, form)) AS lemma,
        upos,
        upper(tag) = 'VBN' OR (features LIKE '%VerbForm=Part%' AND features NOT LIKE '%Tense=Pres%') AS is_past_participle,
        upper(tag) IN ('VBN', 'VBG') OR regexp_matches(features, 'VerbForm=(Part|Ger)') AS is_participle,
        features LIKE '%Voice=Pass%' AS is_passive,
        lower(form) IN ('that', 'which', 'who', 'whom') OR regexp_matches(features, 'PronType=[^|]*Rel') AS is_relative
    FROM lexicon
),
labelled AS (
    SELECT position, sentence_id, document_id, head_position, lower(dependencies.relation) AS label, entries.*
    FROM dependencies
    JOIN tokens USING (position)
    JOIN entries USING (type_id)
    WHERE document_id BETWEEN $first AND $last
),
case_markers AS (
    SELECT head_position AS position, min(labelled.position) AS marker_position, arg_min(lemma, labelled.position) AS marker
    FROM labelled
    WHERE label = 'case' AND upos = 'ADP'
    GROUP BY head_position
)
SELECT
    node.*,
    if(node.label = 'pobj' OR (node.label = 'xcomp' AND parent.label = 'acomp'), parent.head_position, node.head_position) AS head,
    CASE node.label
        WHEN 'pobj' THEN if(parent.label = 'agent', 'obl:agent', 'obl')
        WHEN 'nsubjpass' THEN 'nsubj:pass'
        WHEN 'auxpass' THEN 'aux:pass'
        WHEN 'dobj' THEN 'obj'
        WHEN 'attr' THEN 'obj'
        WHEN 'dative' THEN if(node.upos = 'ADP', 'prep', 'iobj')
        WHEN 'prt' THEN 'compound:prt'
        WHEN 'relcl' THEN 'acl:relcl'
        ELSE node.label
    END AS link,
    split_part(link, ':', 1) AS kind,
    if(node.label = 'pobj', parent.lemma, marker) AS preposition,
    if(node.label = 'pobj', parent.position, marker_position) AS preposition_position
FROM labelled AS node
LEFT JOIN labelled AS parent ON parent.position = node.head_position
LEFT JOIN case_markers ON case_markers.position = node.position;

-- A clause is headed by a verb, or in Universal Dependencies by a predicate that has a copula.
CREATE TABLE scratch.clauses AS
WITH children AS (
    SELECT
        head AS position,
        list(link) AS links,
        list(kind) AS kinds,
        min(nodes.position) FILTER (link = 'cop') AS copula_position,
        arg_min(lemma, nodes.position) FILTER (link = 'compound:prt') AS particle,
        bool_or(is_relative OR lemma IN ('when', 'where', 'why', 'how')) AS has_relative,
        -- A preposition with no noun, as in "the house she lived in".
        bool_or(upos = 'ADP' AND kind IN ('obl', 'prep') AND nodes.position NOT IN (SELECT head_position FROM scratch.nodes WHERE label = 'pobj')) AS is_stranding
    FROM scratch.nodes
    GROUP BY head
)
SELECT
    nodes.*,
    coalesce(links, []) AS links,
    coalesce(kinds, []) AS kinds,
    particle,
    coalesce(has_relative OR is_stranding, false) AS has_relative,
    copula_position IS NOT NULL AND upos IS DISTINCT FROM 'VERB' AS is_copular,
    if(is_copular, copula_position, position) AS verb_position
FROM scratch.nodes
LEFT JOIN children USING (position)
WHERE is_copular
    OR (upos IN ('VERB', 'AUX') AND kind NOT IN ('aux', 'cop', 'amod', 'case', 'prep', 'mark', 'compound', 'fixed', 'goeswith'))
    OR (upos IS NULL AND 'nsubj' IN children.kinds);

CREATE TABLE scratch.triples AS
WITH RECURSIVE arguments AS (
    -- A relative pronoun stands for the noun that its clause modifies.
    SELECT
        clause.position AS clause,
        node.link,
        node.kind,
        node.preposition,
        node.preposition_position,
        if(node.is_relative AND clause.link = 'acl:relcl', clause.head, node.position) AS position
    FROM scratch.clauses AS clause
    JOIN scratch.nodes AS node ON node.head = clause.position
    WHERE node.kind IN ('nsubj', 'obj', 'iobj', 'obl') AND node.link <> 'nsubj:outer'
),
subjectless AS (
    FROM scratch.clauses
    WHERE NOT list_has_any(kinds, ['nsubj', 'csubj', 'csubjpass', 'expl'])
),
-- "A boat sunk by a storm": the noun is the participle's subject.
participial AS (
    FROM subjectless
    WHERE link = 'acl' AND is_participle AND 'mark' NOT IN kinds
),
-- "He persuaded her to go": she goes. "He promised her to go" is the exception.
object_controlled AS (
    SELECT controlled.position AS clause, arguments.position
    FROM subjectless AS controlled
    JOIN scratch.clauses AS governor ON governor.position = controlled.head AND governor.lemma <> 'promise'
    JOIN arguments ON arguments.clause = governor.position AND arguments.kind IN ('obj', 'iobj')
    WHERE controlled.kind = 'xcomp'
),
surface_subjects AS (
    (
        SELECT clause, position FROM arguments WHERE kind = 'nsubj'
        UNION SELECT position, head FROM participial
        UNION FROM object_controlled
    )
    UNION
    -- Conjoined and controlled verbs inherit the subject of their head.
    SELECT heir.position, inherited.position
    FROM subjectless AS heir
    JOIN surface_subjects AS inherited ON inherited.clause = heir.head
    WHERE heir.kind IN ('conj', 'xcomp') AND heir.position NOT IN (SELECT clause FROM object_controlled)
),
passives AS (
    (
        SELECT position FROM scratch.clauses WHERE is_passive OR list_has_any(links, ['nsubj:pass', 'aux:pass', 'obl:agent'])
        UNION SELECT position FROM participial WHERE is_past_participle
    )
    UNION
    SELECT heir.position
    FROM subjectless AS heir
    JOIN passives ON passives.position = heir.head
    WHERE heir.kind = 'conj' AND heir.is_past_participle AND 'aux' NOT IN heir.kinds
),
voiced AS (
    SELECT *, position IN (SELECT position FROM passives) AS passive
    FROM scratch.clauses
),
subjects AS (
    SELECT clause, position FROM surface_subjects WHERE clause NOT IN (SELECT position FROM passives)
    UNION ALL
    SELECT clause, position FROM arguments WHERE link = 'obl:agent'
),
-- A clause takes its objects from the first of these sources that has any.
candidates AS (
    SELECT 1 AS choice, clause, position, NULL AS preposition FROM arguments WHERE kind = 'obj'
    UNION ALL
    SELECT 2, position, position, preposition FROM voiced WHERE is_copular AND upos IN ('NOUN', 'PROPN', 'PRON', 'NUM')
    UNION ALL
    SELECT 3, clause, position, NULL FROM surface_subjects WHERE clause IN (SELECT position FROM passives)
    UNION ALL
    -- "The letter she wrote", but not "the day she wrote".
    SELECT 4, voiced.position, voiced.head, NULL
    FROM voiced
    JOIN scratch.nodes AS noun ON noun.position = voiced.head
    WHERE voiced.link = 'acl:relcl'
        AND 'nsubj' IN kinds
        AND NOT (has_relative OR is_copular OR passive OR list_has_any(kinds, ['xcomp', 'ccomp', 'acomp']))
        AND noun.lemma NOT IN ('time', 'moment', 'day', 'night', 'year', 'way', 'reason', 'place')
    UNION ALL
    -- "Go without food": the nearest preposition after the verb.
    SELECT 5 + arguments.preposition_position - verb_position, clause, arguments.position, arguments.preposition
    FROM arguments
    JOIN voiced ON voiced.position = clause
    WHERE arguments.kind = 'obl' AND arguments.preposition_position > verb_position AND NOT (is_copular OR passive)
),
objects AS (
    FROM candidates
    QUALIFY choice = min(choice) OVER (PARTITION BY clause)
),
-- "Dogs and cats": each conjunct plays the role of the first.
conjuncts AS (
    SELECT position AS first, position, type_id, lemma
    FROM scratch.nodes
    WHERE position IN (SELECT position FROM subjects UNION SELECT position FROM objects)
    UNION
    SELECT conjuncts.first, next.position, next.type_id, next.lemma
    FROM conjuncts
    JOIN scratch.nodes AS next ON next.head = conjuncts.position AND next.kind = 'conj'
    WHERE next.position NOT IN (SELECT position FROM scratch.clauses)
)
SELECT DISTINCT
    verb.position,
    verb.sentence_id,
    verb.document_id,
    subject.lemma AS subject,
    coalesce('_' || voiced.particle, '') || coalesce('_' || objects.preposition, '') AS suffix,
    verb.lemma || suffix AS verb,
    object.lemma AS object,
    voiced.passive,
    subject.position AS subject_position,
    object.position AS object_position,
    voiced.particle,
    objects.preposition
FROM voiced
JOIN scratch.nodes AS verb ON verb.position = voiced.verb_position
LEFT JOIN subjects ON subjects.clause = voiced.position
LEFT JOIN conjuncts AS subject ON subject.first = subjects.position
LEFT JOIN objects ON objects.clause = voiced.position
LEFT JOIN conjuncts AS object ON object.first = objects.position;

INSERT INTO triples BY NAME
SELECT * EXCLUDE (suffix, particle, preposition)
FROM scratch.triples
-- "Cats and more cats sleep" is one triple, not the same one twice.
QUALIFY row_number() OVER (PARTITION BY position, subject, verb, object ORDER BY subject_position, object_position) = 1
ORDER BY position, subject_position, object_position;

INSERT INTO relations
WITH modifiers AS (
    FROM scratch.nodes
    WHERE link IN ('amod', 'advmod', 'compound')
),
prepositional AS (
    FROM scratch.nodes
    WHERE kind IN ('obl', 'nmod') AND link <> 'obl:agent' AND preposition IS NOT NULL
),
pairs (position, relation, partner_position, prefix, suffix) AS (
    SELECT subject_position, 'subject_of', position, '', suffix FROM scratch.triples
    UNION SELECT object_position, 'object_of', position, '', suffix FROM scratch.triples
    UNION SELECT position, 'subject', subject_position, '', '' FROM scratch.triples
    UNION SELECT position, 'object', object_position, coalesce(particle || '_', ''), '' FROM scratch.triples WHERE preposition IS NULL
    UNION SELECT head, 'modifier', position, '', '' FROM modifiers
    UNION SELECT position, 'modifies', head, '', '' FROM modifiers
    UNION SELECT head, 'and_or', position, '', '' FROM scratch.nodes WHERE kind = 'conj'
    UNION SELECT position, 'and_or', head, '', '' FROM scratch.nodes WHERE kind = 'conj'
    UNION SELECT head, 'preposition', position, preposition || '_', '' FROM prepositional
    UNION SELECT position, 'preposition_of', head, '', '_' || preposition FROM prepositional
)
SELECT pairs.position, sentence_id, document_id, relation, partner_position, partner.type_id, prefix, suffix
FROM pairs
JOIN scratch.nodes AS partner ON partner.position = partner_position
WHERE pairs.position IS NOT NULL
ORDER BY ALL;

DROP TABLE scratch.nodes;
DROP TABLE scratch.clauses;
DROP TABLE scratch.triples;
