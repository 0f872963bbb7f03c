-- A frame whose slot is first begins one word early. What fills the slot is not needed: the n-grams tell that.
CREATE OR REPLACE VIEW memory.opened AS
WITH from_first AS (FROM renumbered('memory.ngram_windows', 0, $width, 1))
SELECT document_id, COLUMNS(first_columns($width))
FROM open_slots(if($slot = 1, 'from_first', 'memory.ngram_windows'), [$slot]);
