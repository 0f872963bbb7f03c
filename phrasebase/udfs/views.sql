-- A view that calls Python cannot be stored: it would fail in every other client. It is made on connecting.
CREATE TEMP VIEW bigram_tests AS
SELECT
    ngram,
    frequency,
    fisher(frequency, first_frequency, second_frequency, corpus_size) AS fisher,
    chi_square_p(log_likelihood) AS log_likelihood_p,
    chi_square_p(chi_square) AS chi_square_p,
    normal_p(t_score) AS t_score_p,
    normal_p(z_score) AS z_score_p
FROM bigram_associations;

CREATE OR REPLACE TEMP MACRO has_python_functions() AS true;
