-- How many recalls hold the product. It is here because every quote and order reads this row anyway.
ALTER TABLE stock ADD COLUMN recalls BIGINT NOT NULL DEFAULT 0;

-- Ids sort by time.
CREATE TABLE recalls (
    id TEXT PRIMARY KEY,
    body TEXT NOT NULL
);
