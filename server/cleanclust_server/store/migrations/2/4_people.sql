UPDATE tokens SET account = CASE WHEN turn = 1 THEN name ELSE name || '/' || turn END
FROM (SELECT hash, row_number() OVER (PARTITION BY name ORDER BY created) AS turn FROM tokens) turns
WHERE tokens.hash = turns.hash;

-- The account that had a name at a moment.
CREATE TEMPORARY MACRO account_of(who, moment) AS coalesce(
    (SELECT arg_max(t.account, t.created) FROM tokens t WHERE t.name = who AND t.created::TIMESTAMP <= moment::TIMESTAMP), who
);
UPDATE releases SET created_by = account_of(releases.created_by, releases.created);
UPDATE results SET created_by = account_of(results.created_by, results.created);
UPDATE jobs SET created_by = account_of(jobs.created_by, jobs.created);

UPDATE jobs SET state = 'cancelled', error_status = 'CANCELLED', error_message = 'Its token was revoked.'
WHERE state IN ('queued', 'running') AND created_by IN (SELECT account FROM tokens WHERE revoked != '');

-- All versions of a name belong to whoever stored the oldest.
INSERT INTO owners
SELECT 'release-' || number, first_value(created_by) OVER (
    PARTITION BY family, name, CASE WHEN family != 'dataset' THEN taxon END ORDER BY number
), created FROM releases WHERE NOT deleted;

INSERT INTO owners
SELECT id, created_by, max(created) FROM (
    SELECT id, created_by, created FROM results
    UNION ALL SELECT outputs, created_by, created::TIMESTAMP FROM jobs WHERE outputs IN (SELECT id FROM results)
) GROUP BY ALL;
