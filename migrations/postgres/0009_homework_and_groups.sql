-- A coach's own exercise, which goes before a task or a drill of the same position.
ALTER TABLE player_exercises ADD COLUMN assigned BYTEA;
ALTER TABLE player_exercises ADD COLUMN is_assigned BOOLEAN NOT NULL DEFAULT FALSE;
-- A removed exercise keeps its row, so that no later game brings it back.
ALTER TABLE player_exercises ADD COLUMN is_removed BOOLEAN NOT NULL DEFAULT FALSE;
-- The sum of its tasks' usefulness, by which the due ones are ordered.
ALTER TABLE player_exercises ADD COLUMN usefulness BIGINT NOT NULL DEFAULT 0;
ALTER TABLE player_tasks ADD COLUMN usefulness BIGINT NOT NULL DEFAULT 0;
ALTER TABLE player_exercises ADD COLUMN successes BIGINT NOT NULL DEFAULT 0;
-- When an attempt last failed, which shows the solution.
ALTER TABLE player_exercises ADD COLUMN revealed_at BIGINT;
DROP INDEX player_exercises_by_due_time;
CREATE INDEX player_exercises_by_due_time ON player_exercises
    (player, due_at, position, task_kind, drill_revision, theme, motifs, is_assigned, is_removed, usefulness, attempts, successes);

CREATE TABLE player_attempts (
    player BIGINT NOT NULL REFERENCES players (key) ON DELETE CASCADE,
    -- Counted from 1 for each player.
    number BIGINT NOT NULL,
    position BIGINT NOT NULL,
    ended_at BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (player, number)
);

-- The groups of each player's profile, which SQL cannot read.
CREATE TABLE player_groups (
    player BIGINT NOT NULL REFERENCES players (key) ON DELETE CASCADE,
    tenant TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (player, name)
);
CREATE INDEX player_groups_by_name ON player_groups (tenant, name);

COMMENT ON TABLE player_attempts IS 'Kibitz';
COMMENT ON TABLE player_groups IS 'Kibitz';
