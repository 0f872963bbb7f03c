-- A window is a row of item ids in the columns w1, w2, ...: the token at one position and those after it.
-- Its first n columns hold an n-gram when none is a mark (-1) or lies past the sentence's end (NULL).
-- These macros take the name of a table or CTE. Integer columns group three times as fast as lists do,
-- which is why two of them spell out their own SELECT for the n in question.

CREATE MACRO first_columns(n, prefix := 'w') AS list_transform(range(1, n + 1), lambda place: prefix || place);

CREATE MACRO shifted_copies(n, list) AS
array_to_string(list_transform(range(1, n + 1), lambda place: format(', unnest({0}[{1}:]) AS {0}{1}', list, place)), '');

-- Unnesting a sentence beside shifted copies of itself lines each token up with its successors. For n = 2:
--     SELECT document_id, unnest(w[1:]) AS w1, unnest(w[2:]) AS w2 FROM source
-- A second list, v, can run alongside: the tags of the words, or the words of the tags.
CREATE MACRO windows(source, n, paired := false) AS TABLE
FROM query('SELECT document_id' || shifted_copies(n, 'w') || if(paired, shifted_copies(n, 'v'), '') || ' FROM ' || source);

-- The columns from w{first} to w{last}, with shift added to their numbers.
CREATE MACRO renumbered(source, first, last, shift) AS TABLE
FROM query('SELECT document_id' || joined([format(', w{} AS w{}', k, k + shift) FOR k IN range(first, last + 1)], '') || ' FROM ' || source);

-- A list of sequences with its word_ids as columns again.
CREATE MACRO in_columns(source, n) AS TABLE
FROM query('SELECT *' || joined([format(', word_ids[{0}] AS w{0}', k) FOR k IN range(1, n + 1)], '') || ' FROM ' || source);

-- Each window once for each of the slots: the word there becomes 0 and moves to the column variant.
CREATE MACRO open_slots(source, slots) AS TABLE
FROM query(array_to_string(
    list_transform(slots, lambda slot: format(
        'SELECT * REPLACE (if(w{0} > 0, 0, NULL) AS w{0}), w{0} AS variant FROM {1}', slot, source
    )),
    ' UNION ALL '
));

-- DuckDB expects one window a sentence, and given a bare IN would often build its hash table from the windows
-- rather than from the short list. Inside this wrapper an IN stays a look-up in the list.
CREATE MACRO looked_up(membership) AS coalesce(membership, false);

-- Drops the windows whose first n columns are too rare to reach the floor, which is most of them.
-- Counting hashes is cheap, and a collision can only let a rare window through to the exact tally.
CREATE MACRO recurring(source, n, floor) AS TABLE
WITH counted AS (
    SELECT hash(*COLUMNS(first_columns(n))) AS fingerprint, count(*) AS frequency
    FROM query_table(source)
    WHERE COLUMNS(first_columns(n)) >= 0
    GROUP BY fingerprint
)
FROM query_table(source)
WHERE looked_up(hash(*COLUMNS(first_columns(n))) IN (SELECT fingerprint FROM counted WHERE frequency >= floor));

-- The same with no counting, given a list that has the word_ids of every sequence that might reach it.
CREATE MACRO among(source, n, list) AS TABLE
FROM query_table(source)
WHERE COLUMNS(first_columns(n)) >= 0
    AND looked_up(hash([*COLUMNS(first_columns(n))]) IN (SELECT hash(word_ids) FROM query_table(list)));

-- Windows between the items before and after them: -1 where there is none.
CREATE MACRO windows_in_context(source, n) AS TABLE
WITH padded AS (
    SELECT sentence_id AS document_id, [-1] || w AS w  -- Windows carry one value along, under this name.
    FROM query_table(source)
),
led AS (FROM windows('padded', n + 2))
SELECT
    document_id AS sentence_id,
    coalesce(w0, -1) AS previous,
    COLUMNS(first_columns(n)),
    coalesce(COLUMNS(['w' || (n + 1)]), -1) AS following
FROM renumbered('led', 1, n + 2, -1);
