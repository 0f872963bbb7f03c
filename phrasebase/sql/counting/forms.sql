-- From a written form to the form that is counted. Corpus and search terms both pass through here.

CREATE MACRO has_letter_or_digit(text) AS regexp_matches(text, '[\pL\pN]');

-- These mention their argument once: a macro is expanded in place, and planning pays for every copy.
CREATE MACRO mask_numerals(text) AS
regexp_replace(
    text,
    CASE setting('numerals') WHEN 'digits' THEN '\p{Nd}' WHEN 'numbers' THEN '\p{Nd}+([.,]\p{Nd}+)*' ELSE '^#' END,
    '#',
    'g'
);

-- Soft hyphens, Arabic lengthening strokes and direction marks go, unless they are all there is.
CREATE MACRO without_invisibles(text) AS
regexp_replace(
    text,
    replace('[_]+([^_])[_]*|([^_])[_]+', '_', '\xAD\x{640}\x{200E}\x{200F}\x{202A}-\x{202E}\x{2060}-\x{2069}\x{FEFF}'),
    '\1\2',
    'g'
);

CREATE MACRO one_spelling(text) AS translate(text, '’‘ʼ´‐‑', '''''''''--');

-- Removes the differences that a reader cannot see. A space inside a token becomes a no-break space,
-- so that a plain space in an n-gram always separates two words.
CREATE MACRO normalise(text) AS
mask_numerals(nfc_normalize(replace(one_spelling(without_invisibles(text)), ' ', chr(160))));

CREATE MACRO dotless(text) AS translate(text, 'Iİ', if(setting('language') IN ('tr', 'az'), 'ıi', 'Ii'));

CREATE MACRO lower_case(text) AS
replace(lower(dotless(text)), 'ς', 'σ');

CREATE MACRO fold(text, case_sensitive := false) AS
if(case_sensitive, normalise(text), nfc_normalize(lower_case(normalise(text))));

-- Unlike array_to_string, this mentions its list once. Every mention of a long list is a copy of it for each 2,048 rows.
CREATE MACRO joined(texts, separator) AS coalesce(list_aggregate(texts, 'string_agg', separator), '');

CREATE MACRO running_text(forms, spaces) AS
rtrim(joined(list_transform(forms, lambda written, place: written || if(spaces[place], ' ', '')), ''));

-- Text that came tokenised has a space after every token. This closes up its marks and clitics for a learner's eyes.
CREATE MACRO tidy(text, spaces) AS
if(
    list_bool_and(spaces),
    regexp_replace(replace(replace(replace(text, '? ?', '?'), '! !', '!'), '; ;', ';'), ' ([.,;:!?]|n''t\b|''(?:s|m|d|re|ve|ll)\b)', '\1', 'g'),
    text
);
