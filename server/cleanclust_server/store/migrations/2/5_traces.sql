-- What format 1 kept of deleted datasets. It did not record which jobs had read them.
UPDATE releases SET source = '', checksum = '', parameters = '{}', summary = '{}', notes = '[]' WHERE deleted;

UPDATE jobs SET request = '', error_message = ''
WHERE state NOT IN ('queued', 'running') AND EXISTS (
    FROM releases WHERE deleted AND family = 'dataset' AND (number <= as_of OR kind = 'import_dataset')
);
