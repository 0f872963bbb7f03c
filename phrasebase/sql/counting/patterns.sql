-- Wildcard patterns, as regular expressions over items that are separated by single spaces.

CREATE MACRO terms(pattern) AS list_filter(regexp_split_to_array(pattern, '\s+'), lambda term: term <> '');

-- A term is folded as the corpus was. Tags are never folded.
CREATE MACRO tag_part(rules) AS CASE rules['attribute'] WHEN 'tag' THEN '.+' WHEN 'word/tag' THEN '/[^/]*$' ELSE '$' END;

CREATE MACRO fold_term(term, rules) AS
fold(regexp_replace(term, tag_part(rules), ''), rules['case_sensitive']) || regexp_extract(term, tag_part(rules));

-- * is any characters, ? is one, | separates alternatives, and a backslash takes the next character literally.
-- A question mark on its own is a question mark.
CREATE MACRO term_regex(term) AS
'(?:' || array_to_string(
    list_transform(regexp_extract_all(regexp_replace(term, '^\?$', '\\?'), '\\?.'), lambda piece: CASE piece
        WHEN '*' THEN '[^ ]*'
        WHEN '?' THEN '[^ ]'
        WHEN '|' THEN '|'
        ELSE regexp_escape(piece[-1])
    END),
    ''
) || ')';

-- Finds the pattern's terms, in order and side by side, among the words of an item.
CREATE MACRO wildcard_regex(pattern, rules) AS
'(?:^| )' || array_to_string(list_transform(terms(pattern), lambda term: term_regex(fold_term(term, rules))), ' ') || '(?: |$)';

CREATE MACRO pattern_regex(pattern, is_regex, rules) AS
if(
    is_regex,
    if(rules['case_sensitive'] OR rules['attribute'] = 'tag', '', '(?i)') || replace(nfc_normalize(pattern), '’', ''''),
    wildcard_regex(pattern, rules)
);

CREATE MACRO matches(text, regex) AS regex IS NULL OR regexp_matches(text, regex);

-- The length that a pattern implies; a regular expression implies none.
CREATE MACRO pattern_length(pattern, is_regex := false) AS if(is_regex, NULL, nullif(len(terms(pattern)), 0));
