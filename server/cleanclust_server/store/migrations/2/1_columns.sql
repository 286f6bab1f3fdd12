-- An account is a token's name, or `name/2` for the second token that has had that name. Every
-- `created_by` holds one, so that a revoked user's work does not pass to a namesake.
ALTER TABLE tokens ADD COLUMN account VARCHAR;

-- Whose each release and result is. A result has a row for each account that asked for it.
CREATE TABLE owners (id VARCHAR NOT NULL, account VARCHAR NOT NULL);

-- The ids of the releases and results that a job reads; null where that was not recorded.
ALTER TABLE jobs ADD COLUMN inputs VARCHAR[];

-- A spelling that format 1 allowed, and whose normal form is another release's name.
ALTER TABLE releases ADD COLUMN former_name VARCHAR DEFAULT '';
