-- SQL that both engines share. Documents are JSON text; times are Unix seconds; days are ISO dates.
-- CLUSTERED keeps a table in the order of its key on SQLite (WITHOUT ROWID), and is dropped on PostgreSQL.

-- Counters that every node follows.
CREATE TABLE meta (
    name TEXT PRIMARY KEY,
    value BIGINT NOT NULL
) CLUSTERED;
INSERT INTO meta (name, value) VALUES ('catalogue_version', 0), ('prices_version', 0), ('keys_version', 0);

-- The one key with a private half signs. Retired keys stay, so that old receipts verify.
CREATE TABLE signing_keys (
    public_key TEXT PRIMARY KEY,
    private_jwk TEXT,
    created_at BIGINT NOT NULL
);

-- Each chunk is a JSON array of products.
CREATE TABLE catalogue_chunks (
    version BIGINT NOT NULL,
    position BIGINT NOT NULL,
    products TEXT NOT NULL,
    PRIMARY KEY (version, position)
);

-- A product without a row has no reported stock, and nothing waiting.
CREATE TABLE stock (
    product TEXT PRIMARY KEY,
    counted_packs BIGINT,
    restock_on TEXT,
    count_number BIGINT NOT NULL DEFAULT 0,
    waiting_packs BIGINT NOT NULL DEFAULT 0,
    committed_packs BIGINT NOT NULL DEFAULT 0
) CLUSTERED;

CREATE TABLE stock_staged (
    product TEXT PRIMARY KEY,
    counted_packs BIGINT,
    restock_on TEXT
) CLUSTERED;

-- A kitchen's own price is its row with the highest version up to prices_version. NULL cents retire it.
CREATE TABLE prices (
    kitchen TEXT NOT NULL,
    product TEXT NOT NULL,
    version BIGINT NOT NULL,
    cents BIGINT,
    unit TEXT,
    PRIMARY KEY (kitchen, product, version)
) CLUSTERED;

-- Every write for a kitchen locks its row first.
CREATE TABLE kitchens (
    id TEXT PRIMARY KEY,
    profile TEXT NOT NULL,
    state TEXT NOT NULL
);

-- For organisations that hold no key of their own.
CREATE TABLE kept_keys (
    kitchen TEXT PRIMARY KEY,
    private_jwk TEXT NOT NULL
);

-- The claims alone: a stored token could be presented by whoever reads the store.
CREATE TABLE mandates (
    kitchen TEXT NOT NULL,
    digest TEXT NOT NULL,
    signer TEXT NOT NULL,
    claims TEXT NOT NULL,
    PRIMARY KEY (kitchen, digest)
);

CREATE TABLE connectors (
    secret_digest TEXT PRIMARY KEY,
    kitchen TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX connectors_by_kitchen ON connectors (kitchen);

-- Ids sort by time, so old requests are a range of the key.
CREATE TABLE requests (
    id TEXT PRIMARY KEY,
    kitchen TEXT NOT NULL,
    body TEXT NOT NULL
);

CREATE TABLE orders (
    id TEXT PRIMARY KEY,
    kitchen TEXT NOT NULL,
    -- The ledger entry that placed it.
    seq BIGINT NOT NULL,
    status TEXT NOT NULL,
    deliver_on TEXT NOT NULL,
    goods_cents BIGINT NOT NULL,
    fee_cents BIGINT NOT NULL,
    -- Of its products and amounts, while it is live.
    lines_digest BIGINT,
    waits_until BIGINT,
    body TEXT NOT NULL
);
CREATE INDEX orders_by_kitchen ON orders (kitchen, seq);
CREATE INDEX orders_by_day ON orders (kitchen, deliver_on, lines_digest);
CREATE INDEX orders_waiting ON orders (waits_until) WHERE waits_until IS NOT NULL;
CREATE INDEX orders_waiting_by_kitchen ON orders (kitchen, seq) WHERE waits_until IS NOT NULL;

CREATE TABLE purchases (
    kitchen TEXT NOT NULL,
    family TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (kitchen, family)
) CLUSTERED;

CREATE TABLE history (
    kitchen TEXT NOT NULL,
    day TEXT NOT NULL,
    product TEXT NOT NULL,
    packs BIGINT NOT NULL,
    PRIMARY KEY (kitchen, day, product)
) CLUSTERED;

CREATE TABLE ledger (
    kitchen TEXT NOT NULL,
    seq BIGINT NOT NULL,
    request_id TEXT,
    order_id TEXT,
    hash TEXT NOT NULL,
    -- The exact text that was hashed.
    entry TEXT NOT NULL,
    -- People's names and words, which the entry holds only as digests. Erasable.
    private TEXT,
    PRIMARY KEY (kitchen, seq)
);
CREATE INDEX ledger_by_request ON ledger (request_id, seq) WHERE request_id IS NOT NULL;

CREATE TABLE idempotency (
    key_digest TEXT PRIMARY KEY,
    input_digest TEXT NOT NULL,
    status BIGINT NOT NULL,
    reply TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX idempotency_by_expiry ON idempotency (expires_at);
