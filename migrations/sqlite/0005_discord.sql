-- The latest game of each Discord channel.
CREATE TABLE discord_games (
    channel TEXT PRIMARY KEY,
    -- Counts the changes, so that of two made at once only one takes effect.
    revision BIGINT NOT NULL,
    body BLOB NOT NULL,
    -- Whether the game's message shows this revision.
    is_drawn BOOLEAN NOT NULL,
    -- When a replica should next draw it or move in it. A replica that takes it puts this off.
    due_at BIGINT,
    changed_at BIGINT NOT NULL
);

CREATE INDEX discord_games_due ON discord_games (due_at) WHERE due_at IS NOT NULL;
