-- Wildcard patterns, as regular expressions over items that are separated by single spaces.

-- A comma or the like that is typed against its word is a term of its own, as it is a token in the text.
CREATE MACRO terms(pattern) AS regexp_extract_all(regexp_replace(pattern, '([\pL\pN*])([,;:!])(\s|$)', '\1 \2 ', 'g'), '\S+');

-- A term is folded as the corpus was. Tags are never folded.
CREATE MACRO tag_part(rules) AS CASE rules['attribute'] WHEN 'tag' THEN '.+' WHEN 'upos' THEN '.+' WHEN 'word/tag' THEN '/[^/]*$' ELSE '$' END;

CREATE MACRO fold_term(term, rules) AS
fold(regexp_replace(term, tag_part(rules), ''), rules['case_sensitive']) || regexp_extract(term, tag_part(rules));

-- * is any characters, ? is one, and a backslash takes the next character literally.
-- A question mark on its own is a question mark.
CREATE MACRO wildcards_regex(word) AS
joined(
    list_transform(regexp_extract_all(regexp_replace(word, '^\?$', '\\?'), '\\?.'), lambda piece: CASE piece
        WHEN '*' THEN '[^ ]*'
        WHEN '?' THEN '[^ ]'
        ELSE regexp_escape(piece[-1])
    END),
    ''
);

-- A bar separates alternatives.
CREATE MACRO term_regex(term, rules) AS
'(?:' || joined(
    list_transform(regexp_extract_all(term, '(?:\\.|[^|])+|^\|$'), lambda word: wildcards_regex(fold_term(word, rules))),
    '|'
) || ')';

-- A bar between spaces separates whole phrases.
CREATE MACRO alternatives(pattern) AS regexp_split_to_array(pattern, '\s+\|\s+');

-- Finds a phrase's terms, in order and side by side, among the words of an item.
CREATE MACRO wildcard_regex(pattern, rules) AS
'(?:^| )(?:' || list_aggregate(
    [joined([term_regex(term, rules) FOR term IN terms(phrase)], ' ') FOR phrase IN alternatives(pattern)], 'string_agg', '|'
) || ')(?: |$)';

CREATE MACRO pattern_regex(pattern, is_regex, rules) AS
if(
    is_regex,
    if(rules['case_sensitive'] OR rules['attribute'] = 'tag', '', '(?i)') || nfc_normalize(one_spelling(if(rules['case_sensitive'], pattern, dotless(pattern)))),
    wildcard_regex(pattern, rules)
);

-- Everything matches NULL.
CREATE MACRO matches(text, regex) AS regexp_matches(coalesce(text, ''), regex) IS NOT FALSE;

-- The length that a pattern implies. In a regular expression, only spaces outside brackets are counted.
CREATE MACRO pattern_length(pattern, is_regex := false) AS
if(
    is_regex,
    nullif(len(string_split(regexp_replace(pattern, '\[[^\]]*\]|\([^)]*\)', '', 'g'), ' ')), 1),
    nullif(list_max([len(terms(phrase)) FOR phrase IN alternatives(pattern)]), 0)
);

CREATE MACRO fitting(regex, pattern, is_regex, n) AS
if(NOT is_regex AND pattern_length(pattern) > n, error('The pattern has more words than n allows.'), regex);
