-- The engine and the nodes for a position that a game's review had. `engine` is NULL in a row that an earlier release
-- wrote, until the server has filled in the columns below from the stored review.
ALTER TABLE player_games ADD COLUMN engine TEXT;
ALTER TABLE player_games ADD COLUMN nodes BIGINT NOT NULL DEFAULT 0;
-- The review that brought the game, which may have expired.
ALTER TABLE player_games ADD COLUMN upload TEXT NOT NULL DEFAULT '';
ALTER TABLE player_games ADD COLUMN is_rated BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE player_games ADD COLUMN is_against_bot BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE player_games ADD COLUMN is_aborted BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE player_games ADD COLUMN eco TEXT;
-- In lower case.
ALTER TABLE player_games ADD COLUMN opening TEXT;
-- What tells games with the same moves apart. Each is a hash of the tag, or empty if the game lacks the tag.
ALTER TABLE player_games ADD COLUMN opponent_key TEXT NOT NULL DEFAULT '';
ALTER TABLE player_games ADD COLUMN link_key TEXT NOT NULL DEFAULT '';
ALTER TABLE player_games ADD COLUMN date_key TEXT NOT NULL DEFAULT '';
ALTER TABLE player_games ADD COLUMN time_key TEXT NOT NULL DEFAULT '';
ALTER TABLE player_games ADD COLUMN round_key TEXT NOT NULL DEFAULT '';
ALTER TABLE player_games ADD COLUMN end_time_key TEXT NOT NULL DEFAULT '';
ALTER TABLE player_games ADD COLUMN zone_key TEXT NOT NULL DEFAULT '';
-- The next index starts with the same columns.
DROP INDEX player_games_by_moves;
CREATE INDEX player_games_by_occasion
    ON player_games (player, moves_key, side, opponent_key, date_key, time_key, round_key);
CREATE INDEX player_games_by_link
    ON player_games (player, link_key, moves_key, side, opponent_key, date_key, time_key, round_key);
CREATE INDEX player_games_outdated ON player_games (player) WHERE engine IS NULL;
CREATE INDEX player_moves_by_game ON player_moves (player, game);

-- The game as it was uploaded, with its comments and side lines.
ALTER TABLE player_reviews ADD COLUMN source BYTEA;

-- Every task and drill that each game gave. An exercise shows one of them, and lasts until all their games are removed.
CREATE TABLE player_tasks (
    player BIGINT NOT NULL REFERENCES players (key) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    is_drill BOOLEAN NOT NULL,
    game BIGINT NOT NULL,
    side TEXT NOT NULL,
    kind TEXT,
    theme TEXT,
    motifs TEXT NOT NULL DEFAULT '',
    body BYTEA NOT NULL,
    PRIMARY KEY (player, position, is_drill, game)
);
CREATE INDEX player_tasks_by_game ON player_tasks (player, game);

-- A drill that was withdrawn keeps its schedule, in case it is set again. So does a row with no task and no drill.
ALTER TABLE player_exercises ADD COLUMN was_drilled BOOLEAN NOT NULL DEFAULT FALSE;

-- searching, drilling, done or failed; NULL in a row that an earlier release wrote
ALTER TABLE player_repertoires ADD COLUMN state TEXT;
-- The chapters as they were uploaded.
ALTER TABLE player_repertoires ADD COLUMN source BYTEA;

-- Names the job that adds the games of new names to the history, until it has ended.
ALTER TABLE players ADD COLUMN names_job BIGINT;

-- What became of each game of a player's upload: added, replaced, known or left_out.
ALTER TABLE review_games ADD COLUMN history TEXT;
-- The engine that reviewed it, for when a game that was left out joins later.
ALTER TABLE review_games ADD COLUMN engine TEXT;
ALTER TABLE reviews ADD COLUMN added BIGINT NOT NULL DEFAULT 0;
ALTER TABLE reviews ADD COLUMN replaced BIGINT NOT NULL DEFAULT 0;
ALTER TABLE reviews ADD COLUMN known BIGINT NOT NULL DEFAULT 0;
ALTER TABLE reviews ADD COLUMN left_out BIGINT NOT NULL DEFAULT 0;
-- Its games were removed from the history, so no more of them may join.
ALTER TABLE reviews ADD COLUMN is_withdrawn BOOLEAN NOT NULL DEFAULT FALSE;
