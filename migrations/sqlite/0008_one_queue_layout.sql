-- Games that still wait in the queue that all tenants shared move to their tenant's. Those that a stopped
-- replica held are freed, since nobody looks for that queue's lost replicas any more.
UPDATE Jobs SET status = 'Pending', lock_by = NULL, lock_at = NULL
    WHERE job_type = 'kibitz.games' AND status IN ('Queued', 'Running');
UPDATE Jobs
    SET job_type = 'kibitz.games/' || (SELECT tenant FROM reviews WHERE reviews.id = substr(Jobs.idempotency_key, 1, 32))
    WHERE job_type = 'kibitz.games' AND substr(idempotency_key, 1, 32) IN (SELECT id FROM reviews);
DELETE FROM Jobs WHERE job_type = 'kibitz.games';

-- Requests are hashed in another way now. An empty hash is not compared, so a retry still gets its review.
UPDATE reviews SET request_hash = '';

-- The queue's own heartbeat tells whether a game is being worked on.
ALTER TABLE review_games DROP COLUMN holder;
ALTER TABLE review_games DROP COLUMN beats;
