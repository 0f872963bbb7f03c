-- Church, Gale, Hanks and Hindle's t-score for the difference between two probabilities: a of p against b of q.
CREATE MACRO difference_t(a, p, b, q) AS
finite((a / p - b / q) / sqrt(a / pow(p, 2) + b / pow(q, 2)));

-- The same from raw counts by the expected-likelihood estimate, which adds 1/2 to the counts of all v items.
CREATE MACRO contrast_t(a, p, b, q, v) AS
difference_t(a + 0.5::DOUBLE, p + v / 2, b + 0.5::DOUBLE, q + v / 2);

-- Good-Turing: what was seen r times is expected (r + 1) N(r + 1) / N(r) times, where N(r) is the number of items
-- seen r times. From 5 up, or where no item was seen r + 1 times, the count stands.
CREATE MACRO good_turing(r, seen_r_times, seen_once_more) AS
if(r < 5 AND seen_once_more > 0, (r + 1) * seen_once_more / seen_r_times, r);

-- Adds t_score to a table or CTE that has one row an item, with the counts frequency_a and frequency_b.
CREATE MACRO with_contrast(source, estimator) AS TABLE
WITH sized AS (
    SELECT *, sum(frequency_a) OVER () AS p, sum(frequency_b) OVER () AS q, count(*) OVER () AS v
    FROM query_table(source)
),
ele AS (SELECT *, contrast_t(frequency_a, p, frequency_b, q, v) AS t_score FROM sized),
mle AS (SELECT *, difference_t(frequency_a, p, frequency_b, q) AS t_score FROM sized),
spectra AS (SELECT histogram(least(frequency_a, 6)) AS seen_a, histogram(least(frequency_b, 6)) AS seen_b FROM sized),
adjusted AS (
    SELECT
        sized.*,
        good_turing(frequency_a, seen_a[frequency_a], seen_a[frequency_a + 1])::DECIMAL(38, 12) AS a,
        good_turing(frequency_b, seen_b[frequency_b], seen_b[frequency_b + 1])::DECIMAL(38, 12) AS b
    FROM sized, spectra
),
good_turing AS (
    SELECT *, difference_t(a::DOUBLE, (sum(a) OVER ())::DOUBLE, b::DOUBLE, (sum(b) OVER ())::DOUBLE) AS t_score
    FROM adjusted
)
FROM query_table(estimator);
