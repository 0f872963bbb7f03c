-- Wildcard patterns, as regular expressions over items that are separated by single spaces.

CREATE MACRO terms(pattern) AS list_filter(regexp_split_to_array(pattern, '\s+'), lambda term: term <> '');

-- A term is folded as the corpus was. Tags are never folded.
CREATE MACRO fold_term(term, rules) AS
CASE rules['attribute']
    WHEN 'tag' THEN term
    WHEN 'word/tag' THEN
        fold(regexp_replace(term, '/[^/]*$', ''), rules['case_sensitive']) || regexp_extract(term, '/[^/]*$')
    ELSE fold(term, rules['case_sensitive'])
END;

-- * is any characters, ? is one, | separates alternatives, and a backslash takes the next character literally.
-- A question mark on its own is a question mark.
CREATE MACRO term_regex(term) AS
'(?:' || array_to_string(
    list_transform(regexp_extract_all(if(term = '?', '\?', term), '\\?.'), lambda piece: CASE piece
        WHEN '*' THEN '[^ ]*'
        WHEN '?' THEN '[^ ]'
        WHEN '|' THEN '|'
        ELSE regexp_escape(piece[-1])
    END),
    ''
) || ')';

-- Whether the pattern's terms occur, in order and side by side, among the words of the text.
CREATE MACRO matches_wildcards(text, pattern, rules) AS
regexp_matches(
    text,
    '(?:^| )'
    || array_to_string(list_transform(terms(pattern), lambda term: term_regex(fold_term(term, rules))), ' ')
    || '(?: |$)'
);

CREATE MACRO matches(text, pattern, is_regex, rules) AS
CASE
    WHEN pattern IS NULL THEN true
    WHEN is_regex THEN regexp_matches(
        text,
        if(rules['case_sensitive'] OR rules['attribute'] = 'tag', '', '(?i)')
        || if(is_regex, replace(nfc_normalize(pattern), '’', ''''), '')
    )
    ELSE matches_wildcards(text, pattern, rules)
END;

-- A frame spells a literal asterisk with a backslash, and so must the pattern that finds it.
CREATE MACRO frame_matches(frame, pattern, is_regex, rules) AS
matches(frame, if(is_regex, pattern, array_to_string(
    list_transform(terms(pattern), lambda term: if(term = '\*', '\\\*', term)), ' '
)), is_regex, rules);

-- The length that a pattern implies; a regular expression implies none.
CREATE MACRO pattern_length(pattern, is_regex := false) AS if(is_regex, NULL, nullif(len(terms(pattern)), 0));
