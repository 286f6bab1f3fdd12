-- An account is a token's name, or `name/2` for the second token that has had that name. Every
-- `created_by` holds one, so that a revoked user's work does not pass to a namesake.
ALTER TABLE tokens ADD COLUMN account VARCHAR;

-- Whose each release and result is. A result has a row for each account that asked for it, with
-- the time when it last did.
CREATE TABLE owners (id VARCHAR NOT NULL, account VARCHAR NOT NULL, asked TIMESTAMP);

-- The ids of the releases and results that a job reads; null where that was not recorded.
ALTER TABLE jobs ADD COLUMN inputs VARCHAR[];
ALTER TABLE jobs ADD COLUMN error_reason VARCHAR DEFAULT '';

-- A spelling that format 1 allowed, and whose normal form is another release's name.
ALTER TABLE releases ADD COLUMN former_name VARCHAR DEFAULT '';

-- The ids of the datasets that a dataset was made from.
ALTER TABLE releases ADD COLUMN parents VARCHAR[] DEFAULT [];

-- The ids of a result's direct inputs, by role.
ALTER TABLE results ADD COLUMN roles JSON;

-- Times are UTC.
ALTER TABLE releases ALTER created TYPE TIMESTAMP;
ALTER TABLE releases ALTER parameters TYPE JSON;
ALTER TABLE releases ALTER summary TYPE JSON;
ALTER TABLE releases ALTER notes TYPE JSON;
ALTER TABLE results ALTER created TYPE TIMESTAMP;
ALTER TABLE results ALTER parameters TYPE JSON;
ALTER TABLE results ALTER summary TYPE JSON;
ALTER TABLE results ALTER notes TYPE JSON;

CREATE TABLE labels (label VARCHAR NOT NULL, result VARCHAR NOT NULL, account VARCHAR NOT NULL);

-- What a result or a dataset says of one gene or set. `key` is a gene's id, or `collection/set id`.
CREATE TABLE facts (
    owner VARCHAR NOT NULL,
    key VARCHAR NOT NULL,
    what VARCHAR NOT NULL,
    value DOUBLE,
    detail VARCHAR
);

-- Whose facts are there. For a dataset, `basis` is the gene table that its rows were mapped with.
CREATE TABLE indexed (owner VARCHAR NOT NULL, basis VARCHAR NOT NULL);
