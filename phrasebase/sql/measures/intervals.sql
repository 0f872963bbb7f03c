-- How sure a rate is. Words come in clumps, so hits are weaker evidence than independent events would be.

-- An aggregate over documents: the variance of their total hits, over what independent hits would have.
-- The sum of (hits - rate * size) squared is multiplied out, so that one pass is enough.
CREATE MACRO clumping(hits, size) AS
greatest(1, finite(
    (sum(hits * hits) - 2 * sum(hits) / sum(size) * sum(hits * size) + pow(sum(hits) / sum(size), 2) * sum(size * size))
    * count(*) / (count(*) - 1) / sum(hits)
));

-- One end of the score interval of a Poisson count whose variance is design_effect times its mean.
CREATE MACRO count_bound(hits, design_effect, z) AS
if(hits = 0 AND z < 0, 0, hits + design_effect * z * z / 2 + z * sqrt(design_effect * (hits + design_effect * z * z / 4)));
