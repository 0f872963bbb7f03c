-- DuckDB 1.x reads if() as syntax, and has no function of that name for stored macros to call.
CREATE MACRO "if"(condition, yes, no) AS CASE WHEN condition THEN yes ELSE no END;
