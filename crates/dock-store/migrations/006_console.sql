-- Partial, so that an order placed within its mandate never enters it.
CREATE INDEX orders_by_status ON orders (status, id) WHERE status <> 'committed';

-- A rule's count for a day is spread over stripes, so that nodes seldom wait for the same row.
CREATE TABLE refusal_counts (
    day TEXT NOT NULL,
    rule TEXT NOT NULL,
    stripe BIGINT NOT NULL,
    refusals BIGINT NOT NULL,
    PRIMARY KEY (day, rule, stripe)
) CLUSTERED;

-- Searches that found nothing, with no trace of who searched. Trimmed to a fixed number of rows.
CREATE TABLE unfound (
    words TEXT PRIMARY KEY,
    searches BIGINT NOT NULL,
    last_day TEXT NOT NULL
) CLUSTERED;
CREATE INDEX unfound_by_searches ON unfound (searches DESC, words);
