-- Association measures of one contingency table, given as four numbers:
--     o  how often x and y occur together     r  the row total, f(x)
--     c  the column total, f(y)               n  the size of the corpus
-- A measure that is undefined for a table is NULL, never NaN or infinite.

CREATE MACRO finite(x) AS if(isfinite(x), x, NULL);

-- Floating-point sums differ in their last digits with the order of the rows, which differs from run to run.
CREATE MACRO steady_sum(x) AS sum(x::DECIMAL(38, 15))::DOUBLE;

CREATE MACRO expected(r, c, n) AS r::DOUBLE * c / n;

-- The other three cells. Overlapping repeats, as in "ha ha ha", could otherwise push one below zero.
CREATE MACRO x_without_y(o, r) AS greatest(r - o, 0)::DOUBLE;
CREATE MACRO neither(o, r, c, n) AS greatest(n - r - c + o, 0)::DOUBLE;

CREATE MACRO mi(o, r, c, n) AS finite(log2(o / expected(r, c, n)));

CREATE MACRO mi3(o, r, c, n) AS finite(mi(o, r, c, n) + 2 * log2(o));

CREATE MACRO npmi(o, r, c, n) AS
if(o > 0 AND o < n, greatest(-1, least(1, mi(o, r, c, n) / log2(n / o))), NULL);

CREATE MACRO t_score(o, r, c, n) AS finite((o - expected(r, c, n)) / sqrt(o));

CREATE MACRO z_score(o, r, c, n) AS finite((o - expected(r, c, n)) / sqrt(expected(r, c, n)));

CREATE MACRO dice(o, r, c) AS finite(2 * o::DOUBLE / (r::DOUBLE + c));

CREATE MACRO log_dice(o, r, c) AS finite(14 + log2(dice(o, r, c)));

CREATE MACRO likelihood_term(o, e) AS if(o > 0, o * ln(o / e), 0);

-- Negative where the pair is rarer than expected.
CREATE MACRO log_likelihood(o, r, c, n) AS
finite(if(o < expected(r, c, n), -2, 2) * abs(
    likelihood_term(o, expected(r, c, n))
    + likelihood_term(x_without_y(o, r), expected(r, n - c, n))
    + likelihood_term(x_without_y(o, c), expected(n - r, c, n))
    + likelihood_term(neither(o, r, c, n), expected(n - r, n - c, n))
));

-- Without Yates's correction.
CREATE MACRO chi_square(o, r, c, n) AS
finite(
    n * pow(o * neither(o, r, c, n) - x_without_y(o, r) * x_without_y(o, c), 2)
    / (r::DOUBLE * c * (n - r) * (n - c))
);

-- How many times more often y occurs with x than without it, in doublings. A count of zero is taken as 1/2.
CREATE MACRO log_ratio(o, r, c, n) AS
finite(log2((greatest(o, 0.5)::DOUBLE / r) / (greatest(x_without_y(o, c), 0.5) / (n - r))));

-- P(y given x) minus P(y given no x), and the same with x and y exchanged.
CREATE MACRO delta_p(o, r, c, n) AS finite(o / r - x_without_y(o, c) / (n - r));
CREATE MACRO delta_p_reverse(o, r, c, n) AS delta_p(o, c, r, n);

-- Daudaravičius and Marcinkevičienė's gravity count. It also needs the number of different words that
-- follow x and that precede y.
CREATE MACRO gravity(o, r, c, followers, predecessors) AS
finite(log2(o::DOUBLE * followers / r) + log2(o::DOUBLE * predecessors / c));

-- A measure by name. Dice takes the totals that it is given in dice_r and dice_c, since for windows and
-- longer n-grams they are not the table's.
CREATE MACRO association(measure, o, r, c, n, dice_r := NULL, dice_c := NULL) AS
CASE measure
    WHEN 'mi' THEN mi(o, r, c, n)
    WHEN 'mi3' THEN mi3(o, r, c, n)
    WHEN 'npmi' THEN npmi(o, r, c, n)
    WHEN 't_score' THEN t_score(o, r, c, n)
    WHEN 'z_score' THEN z_score(o, r, c, n)
    WHEN 'dice' THEN dice(o, coalesce(dice_r, r), coalesce(dice_c, c))
    WHEN 'log_dice' THEN log_dice(o, coalesce(dice_r, r), coalesce(dice_c, c))
    WHEN 'log_likelihood' THEN log_likelihood(o, r, c, n)
    WHEN 'chi_square' THEN chi_square(o, r, c, n)
    WHEN 'log_ratio' THEN log_ratio(o, r, c, n)
    WHEN 'delta_p' THEN delta_p(o, r, c, n)
    WHEN 'delta_p_reverse' THEN delta_p_reverse(o, r, c, n)
    WHEN 'frequency' THEN o
    ELSE error('There is no measure called ' || measure || '.')
END;

-- Adds the column score to a table or CTE that has the columns o, r, c, size, dice_r and dice_c.
-- Fisher's test is a Python function; it has a branch of its own so that the rest work without it.
CREATE MACRO with_score(source, measure) AS TABLE
WITH by_formula AS (
    SELECT *, association(measure, o, r, c, size, dice_r, dice_c) AS score
    FROM query_table(source)
),
by_exact_test AS (
    SELECT *, fisher(o::BIGINT, r::BIGINT, c::BIGINT, size::BIGINT) AS score
    FROM query_table(source)
)
FROM query_table(if(measure = 'fisher', 'by_exact_test', 'by_formula'));
