-- Times are milliseconds since 1970. A position is its Polyglot Zobrist hash, read as a signed number.
-- Every table here hangs from `players`, so that deleting that row erases the rest.

CREATE TABLE players (
    -- Random, so that an id that is deleted and used again inherits nothing.
    key BIGINT PRIMARY KEY,
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    profile BLOB NOT NULL,
    games BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    UNIQUE (tenant, id)
);

CREATE TABLE player_games (
    player BIGINT NOT NULL REFERENCES players (key) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    -- Names the moves. Games that share it are one game or a rematch, which their summaries tell.
    moves_key TEXT NOT NULL,
    -- A game with no date has a time before every real one.
    played_at BIGINT NOT NULL,
    side TEXT NOT NULL,
    speed TEXT,
    -- win, draw or loss, for the player
    result TEXT,
    accuracy DOUBLE PRECISION,
    -- What a list, a report and a repertoire need, so that none of them reads the whole review.
    summary BLOB NOT NULL,
    facts BLOB NOT NULL,
    line BLOB NOT NULL,
    PRIMARY KEY (player, id)
);
CREATE INDEX player_games_by_time ON player_games (player, played_at, id);
CREATE INDEX player_games_by_moves ON player_games (player, moves_key);

-- A copy of each review, which outlives the retention of uploads.
CREATE TABLE player_reviews (
    player BIGINT NOT NULL REFERENCES players (key) ON DELETE CASCADE,
    game BIGINT NOT NULL,
    review BLOB NOT NULL,
    PRIMARY KEY (player, game)
);

-- The moves that a report may show as examples.
CREATE TABLE player_examples (
    player BIGINT NOT NULL REFERENCES players (key) ON DELETE CASCADE,
    game BIGINT NOT NULL,
    ply BIGINT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (player, game, ply)
);

-- The opening tree: what was played in each game when it first reached a position.
CREATE TABLE player_moves (
    player BIGINT NOT NULL REFERENCES players (key) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    game BIGINT NOT NULL,
    uci TEXT NOT NULL,
    PRIMARY KEY (player, position, game)
) WITHOUT ROWID;

-- A position can be both an error's `task` and a repertoire's `drill`. The drill is set while it lasts.
CREATE TABLE player_exercises (
    player BIGINT NOT NULL REFERENCES players (key) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    side TEXT NOT NULL,
    task_kind TEXT,
    theme TEXT,
    -- Each name between commas.
    motifs TEXT NOT NULL DEFAULT '',
    drill_revision BIGINT,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL DEFAULT 0,
    -- The furthest hint since the last attempt ended.
    hint BIGINT NOT NULL DEFAULT 0,
    memory BLOB,
    task BLOB,
    drill BLOB,
    PRIMARY KEY (player, position)
);
CREATE INDEX player_exercises_by_due_time
    ON player_exercises (player, due_at, position, task_kind, drill_revision, theme, motifs);

CREATE TABLE player_repertoires (
    player BIGINT NOT NULL REFERENCES players (key) ON DELETE CASCADE,
    side TEXT NOT NULL,
    -- Random. It tells this upload's drills from those of the one it replaced.
    revision BIGINT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (player, side)
);
