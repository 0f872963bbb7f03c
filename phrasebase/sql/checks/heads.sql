-- A token's head lies in the token's own sentence.
SELECT position
FROM dependencies
ASOF LEFT JOIN packed.sentences ON position >= first_position
WHERE sentence_id IS NULL OR head_position NOT BETWEEN first_position AND first_position + token_count - 1
