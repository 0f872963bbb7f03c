-- The exact counts behind every list, stored or not.

-- Documents are counted 64 at a time, as the bits of one integer: far fewer rows than one a document.
CREATE MACRO document_block(document_id) AS document_id >> 6;
CREATE MACRO document_bit(document_id) AS 1::UBIGINT << (document_id & 63)::UBIGINT;

CREATE MACRO tally_blocks(source, n) AS TABLE
SELECT
    COLUMNS(first_columns(n)),
    document_block(document_id) AS block,
    count(*) AS frequency,
    bit_or(document_bit(document_id)) AS document_bits
FROM query_table(source)
WHERE COLUMNS(first_columns(n)) >= 0
GROUP BY ALL;

-- The same for single items, which need no windows.
CREATE MACRO item_blocks(book, within) AS TABLE
SELECT w1, document_block(document_id) AS block, sum(frequency)::BIGINT AS frequency, bit_or(document_bit(document_id)) AS document_bits
FROM type_counts(within)
JOIN counted_types(book) USING (type_id)
GROUP BY ALL;

CREATE MACRO sum_blocks(source, n, floor) AS TABLE
WITH totals AS (
    SELECT
        COLUMNS(first_columns(n)),
        sum(blocks.frequency)::BIGINT AS frequency,
        sum(bit_count(document_bits))::INTEGER AS documents
    FROM query_table(source) AS blocks
    GROUP BY ALL
)
SELECT [*COLUMNS(first_columns(n))] AS word_ids, *
FROM totals
WHERE frequency >= floor;

-- How often, and in how many documents, each sequence in the first n columns occurs.
CREATE MACRO tally(source, n, floor) AS TABLE
WITH in_blocks AS (FROM tally_blocks(source, n))
FROM sum_blocks('in_blocks', n, floor);

-- The same without documents, in one step.
CREATE MACRO tally_frequencies(source, n, floor) AS TABLE
WITH totals AS (
    SELECT COLUMNS(first_columns(n)), count(*) AS frequency
    FROM query_table(source)
    WHERE COLUMNS(first_columns(n)) >= 0
    GROUP BY ALL
)
SELECT [*COLUMNS(first_columns(n))] AS word_ids, frequency
FROM totals
WHERE frequency >= floor;

-- Adds to a tally the spread of each sequence over its variants, given the frequency of each variant that recurs.
-- Whatever is left of a sequence's frequency is variants that occur once.
CREATE MACRO with_spread(totals, recurring_variants, n) AS TABLE
WITH spread AS (
    SELECT
        COLUMNS(first_columns(n)),
        sum(frequency - 1)::BIGINT AS repeats,
        max(frequency) AS commonest,
        -- Decimals add up to the same last digit in any order, so equal entropies always tie.
        sum((frequency * log2(frequency))::DECIMAL(38, 14)) AS concentration
    FROM query_table(recurring_variants)
    GROUP BY ALL
)
SELECT
    word_ids,
    frequency,
    frequency - coalesce(repeats, 0) AS variants,
    documents,
    coalesce(commonest, 1) / frequency AS predictability,
    if(commonest = frequency, 0, log2(frequency) - coalesce(concentration::DOUBLE, 0) / frequency) AS entropy
FROM query_table(totals)
NATURAL LEFT JOIN spread;

-- A tally, with the spread of each sequence over the values of the column variant.
CREATE MACRO tally_variants(source, n, floor) AS TABLE
WITH by_variant AS (
    SELECT COLUMNS(first_columns(n)), variant, count(*) AS frequency
    FROM query_table(source)
    WHERE COLUMNS(first_columns(n)) >= 0
    GROUP BY ALL
),
repeated AS (FROM by_variant WHERE frequency > 1),
tallied AS (FROM tally(source, n, floor))
FROM with_spread('tallied', 'repeated', n);

CREATE MACRO chargrams_of(item, n) AS [substring(item, start, n) FOR start IN range(1, length(item) - n + 2)];

-- The character n-grams of the items in a tally_blocks of single items.
CREATE MACRO tally_chargrams(blocks, book, n, floor) AS TABLE
WITH cut AS (
    SELECT unnest(chargrams_of(item, n)) AS chargram, block, frequency, document_bits
    FROM query_table(blocks)
    JOIN (SELECT generate_subscripts(items, 1) AS w1, unnest(items) AS item FROM query_table(book)) USING (w1)
),
by_block AS (
    SELECT chargram, sum(frequency)::BIGINT AS occurrences, bit_or(document_bits) AS bits
    FROM cut
    GROUP BY chargram, block
)
SELECT chargram, sum(occurrences)::BIGINT AS frequency, sum(bit_count(bits))::INTEGER AS documents
FROM by_block
GROUP BY chargram
HAVING sum(occurrences) >= floor;
