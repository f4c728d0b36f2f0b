-- The entries that the wholesaler has added to the built-in lexicon. They change with the catalogue's version.
CREATE TABLE lexicon (
    position BIGINT PRIMARY KEY,
    entry TEXT NOT NULL
);
