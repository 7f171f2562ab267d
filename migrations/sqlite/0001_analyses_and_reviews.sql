-- Times are milliseconds since 1970. Bodies are versioned JSON, compressed with zstd.

CREATE TABLE analyses (
    key TEXT NOT NULL,
    lines BIGINT NOT NULL,
    -- These three rank two results for the same key, in this order.
    exhausted BIGINT NOT NULL,
    depth BIGINT NOT NULL,
    nodes BIGINT NOT NULL,
    body BLOB NOT NULL,
    stored_at BIGINT NOT NULL,
    PRIMARY KEY (key, lines)
);
CREATE INDEX analyses_by_age ON analyses (stored_at);

CREATE TABLE reviews (
    id TEXT PRIMARY KEY,
    tenant TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT,
    idempotency_key TEXT,
    request_hash TEXT NOT NULL,
    settings BLOB NOT NULL,
    players BLOB NOT NULL,
    total BIGINT NOT NULL,
    done BIGINT NOT NULL DEFAULT 0,
    failed BIGINT NOT NULL,
    total_plies BIGINT NOT NULL,
    finished_plies BIGINT NOT NULL DEFAULT 0,
    UNIQUE (tenant, idempotency_key)
);
CREATE INDEX reviews_by_tenant ON reviews (tenant, created_at);
CREATE INDEX reviews_by_expiry ON reviews (expires_at);
CREATE INDEX reviews_unfinished ON reviews (tenant) WHERE done + failed < total;

CREATE TABLE review_games (
    review_id TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    -- queued, running, done or failed
    state TEXT NOT NULL,
    attempts BIGINT NOT NULL DEFAULT 0,
    plies BIGINT NOT NULL,
    searched_plies BIGINT NOT NULL DEFAULT 0,
    -- Names the moves, the engine and the settings, so that a result can be used again.
    work_key TEXT,
    source BLOB,
    result BLOB,
    PRIMARY KEY (review_id, number)
);
CREATE INDEX review_games_by_work ON review_games (work_key) WHERE work_key IS NOT NULL;
CREATE INDEX review_games_running ON review_games (review_id) WHERE state = 'running';
