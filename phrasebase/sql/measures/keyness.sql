-- Keyness: an item occurs a times in a target of p words, and b times in a reference of q words.

CREATE MACRO key_likelihood(a, p, b, q) AS if(a <= p AND b <= q, log_likelihood(a, p, a + b, p + q), NULL);

CREATE MACRO key_log_ratio(a, p, b, q) AS log_ratio(a, p, a + b, p + q);

-- The standard error of Log Ratio, after Katz. Here and in the odds, a count of zero is taken as 1/2.
CREATE MACRO log_ratio_error(a, p, b, q) AS
sqrt(greatest(1 / greatest(a, 0.5)::DOUBLE - 1 / p + 1 / greatest(b, 0.5)::DOUBLE - 1 / q, 0)) / ln(2);

CREATE MACRO odds(a, p) AS greatest(a, 0.5)::DOUBLE / greatest(p - a, 0.5);

CREATE MACRO odds_ratio(a, p, b, q) AS odds(a, p) / odds(b, q);

-- Gabrielatos and Marchi's %DIFF.
CREATE MACRO percent_diff(a, p, b, q) AS finite(100 * (a / p - b / q) / (b / q));

-- Kilgarriff's simple maths.
CREATE MACRO simple_maths(a, p, b, q, added := 1) AS finite((per_million(a, p) + added) / (per_million(b, q) + added));

-- The share that an item reaches of the documents that it would reach if it were scattered at random.
CREATE MACRO reach(frequency, documents, document_count) AS
coalesce(least(1, finite(documents / (document_count * (1 - pow(1 - 1 / document_count, frequency))))), 1);

-- Unlike least, it leaves NULL alone.
CREATE MACRO at_most_one(p) AS if(p > 1, 1, p);

-- False in the file, and true where the Python functions are registered.
CREATE MACRO has_python_functions() AS false;
