-- Games that still wait in the queue that all tenants shared move to their tenant's. Those that a stopped
-- replica held are freed, since nobody looks for that queue's lost replicas any more.
UPDATE apalis.jobs SET status = 'Pending', lock_by = NULL, lock_at = NULL
    WHERE job_type = 'kibitz.games' AND status IN ('Queued', 'Running');
UPDATE apalis.jobs
    SET job_type = 'kibitz.games/' || (SELECT tenant FROM reviews WHERE reviews.id = substr(jobs.idempotency_key, 1, 32))
    WHERE job_type = 'kibitz.games' AND substr(idempotency_key, 1, 32) IN (SELECT id FROM reviews);
DELETE FROM apalis.jobs WHERE job_type = 'kibitz.games';

-- Requests are hashed in another way now. An empty hash is not compared, so a retry still gets its review.
UPDATE reviews SET request_hash = '';

-- The queue's own heartbeat tells whether a game is being worked on.
ALTER TABLE review_games DROP COLUMN holder;
ALTER TABLE review_games DROP COLUMN beats;

-- `kibitz migrate --grant-to` and the check of rights find our tables by this comment, so every new table needs it.
COMMENT ON TABLE analyses IS 'Kibitz';
COMMENT ON TABLE reviews IS 'Kibitz';
COMMENT ON TABLE review_games IS 'Kibitz';
COMMENT ON TABLE usage_counts IS 'Kibitz';
COMMENT ON TABLE players IS 'Kibitz';
COMMENT ON TABLE player_games IS 'Kibitz';
COMMENT ON TABLE player_reviews IS 'Kibitz';
COMMENT ON TABLE player_examples IS 'Kibitz';
COMMENT ON TABLE player_moves IS 'Kibitz';
COMMENT ON TABLE player_exercises IS 'Kibitz';
COMMENT ON TABLE player_repertoires IS 'Kibitz';
COMMENT ON TABLE discord_games IS 'Kibitz';
COMMENT ON TABLE player_tasks IS 'Kibitz';
