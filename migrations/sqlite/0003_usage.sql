-- A tenant's day is the sum of its rows.
CREATE TABLE usage_counts (
    tenant TEXT NOT NULL,
    -- As 2025-03-01, in UTC.
    day TEXT NOT NULL,
    -- Each run of a replica keeps its own totals of requests and nodes. Games are counted under the empty name.
    counter TEXT NOT NULL,
    requests BIGINT NOT NULL DEFAULT 0,
    games BIGINT NOT NULL DEFAULT 0,
    nodes BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (tenant, day, counter)
);
