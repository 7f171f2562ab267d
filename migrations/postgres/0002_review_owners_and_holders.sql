-- The site's id of the player whose games these are.
ALTER TABLE reviews ADD COLUMN player TEXT;
-- About the upload as a whole.
ALTER TABLE reviews ADD COLUMN warnings BYTEA;
CREATE INDEX reviews_by_player ON reviews (tenant, player) WHERE player IS NOT NULL;

-- Names the attempt that works on the game. It raises `beats` for as long as it lives.
ALTER TABLE review_games ADD COLUMN holder TEXT;
ALTER TABLE review_games ADD COLUMN beats BIGINT NOT NULL DEFAULT 0;
