-- A sequence is never more frequent than its beginning, so the next length need only look at these windows.
CREATE OR REPLACE TABLE $target AS
FROM recurring($source, $n, $floor);
