CREATE OR REPLACE VIEW $target AS
FROM open_slots($source, [$slot]);
