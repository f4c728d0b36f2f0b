-- Staff have the empty kitchen. A revoked person stays: that a kitchen has had people is what keeps its guard up.
CREATE TABLE people (
    id TEXT PRIMARY KEY,
    kitchen TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX people_by_kitchen ON people (kitchen);

CREATE TABLE passkeys (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX passkeys_by_person ON passkeys (person);

CREATE TABLE sessions (
    secret_digest TEXT PRIMARY KEY,
    person TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_person ON sessions (person);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

-- An invite is deleted when it is used or stopped.
CREATE TABLE invites (
    id TEXT PRIMARY KEY,
    secret_digest TEXT NOT NULL UNIQUE,
    kitchen TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX invites_by_kitchen ON invites (kitchen);

-- One row: the secret with which every node makes and checks the nonces of passkey challenges.
CREATE TABLE nonce_key (
    id BIGINT PRIMARY KEY,
    secret TEXT NOT NULL
);

-- Only nonces that a passkey has answered, so a visitor without one adds nothing.
CREATE TABLE spent_nonces (
    nonce TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
) CLUSTERED;
