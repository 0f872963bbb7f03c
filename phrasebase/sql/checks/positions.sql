-- Each sentence starts where the one before ends, and its lists are as long as it says.
SELECT sentence_id
FROM packed.sentences
QUALIFY first_position <> lag(first_position + token_count) OVER (ORDER BY sentence_id)
    OR token_count <> len(type_ids)
    OR token_count <> len(spaces)
