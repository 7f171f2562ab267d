-- Postgres vacuums by itself, and has no migration of this number.

-- A row for each erasure whose traces VACUUM has yet to clear from the file.
CREATE TABLE pending_vacuums (id INTEGER PRIMARY KEY AUTOINCREMENT);

CREATE TRIGGER vacuum_after_erasing_a_player AFTER DELETE ON players
BEGIN
    INSERT INTO pending_vacuums (id) VALUES (NULL);
END;

-- A file that has been used may hold what was erased before now.
INSERT INTO pending_vacuums (id) SELECT NULL WHERE EXISTS (SELECT 1 FROM usage_counts) OR EXISTS (SELECT 1 FROM reviews);
