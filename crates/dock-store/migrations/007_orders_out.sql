INSERT INTO meta (name, value) VALUES ('events_numbered', 0), ('events_queued', 0), ('records_version', 0);

-- Events as they commit with their orders. A thread is an order and its replacements, named after the first of them.
-- Order ids sort by time, so the table grows at one end.
CREATE TABLE outbox (
    thread TEXT NOT NULL,
    seq BIGINT NOT NULL,
    order_id TEXT NOT NULL,
    status TEXT NOT NULL,
    happened_at BIGINT NOT NULL,
    PRIMARY KEY (thread, seq)
) CLUSTERED;

-- The feed. An event moves here after it has committed, under a lock, so positions become visible in their order.
CREATE TABLE events (
    position BIGINT PRIMARY KEY,
    thread TEXT NOT NULL,
    order_id TEXT NOT NULL,
    status TEXT NOT NULL,
    happened_at BIGINT NOT NULL
) CLUSTERED;

-- One row, from when a webhook URL is first set. Orders for earlier days are not sent.
CREATE TABLE webhooks_start (
    day TEXT PRIMARY KEY
);

-- Events that the receiver has not yet taken. One that has given up has no due_at.
CREATE TABLE webhooks (
    position BIGINT PRIMARY KEY,
    thread TEXT NOT NULL,
    due_at BIGINT,
    claimed_until BIGINT NOT NULL DEFAULT 0,
    attempts BIGINT NOT NULL DEFAULT 0,
    failing_since BIGINT,
    last_error TEXT
) CLUSTERED;
CREATE INDEX webhooks_by_thread ON webhooks (thread, position);
CREATE INDEX webhooks_by_due ON webhooks (due_at, position);

CREATE TABLE staff_tokens (
    name TEXT PRIMARY KEY,
    secret_digest TEXT NOT NULL UNIQUE,
    issued_at BIGINT NOT NULL
);

-- What came, for recalls. The lot is empty where none was reported.
CREATE TABLE delivered_lines (
    order_id TEXT NOT NULL,
    product TEXT NOT NULL,
    lot TEXT NOT NULL,
    kitchen TEXT NOT NULL,
    day TEXT NOT NULL,
    packs BIGINT NOT NULL,
    PRIMARY KEY (order_id, product, lot)
) CLUSTERED;
CREATE INDEX delivered_lines_by_lot ON delivered_lines (product, lot);

-- How each product's deliveries have gone. Nodes read the rows whose version is above the last that they saw.
CREATE TABLE delivery_records (
    product TEXT PRIMARY KEY,
    deliveries BIGINT NOT NULL,
    on_time BIGINT NOT NULL,
    version BIGINT NOT NULL
) CLUSTERED;
CREATE INDEX delivery_records_by_version ON delivery_records (version);
