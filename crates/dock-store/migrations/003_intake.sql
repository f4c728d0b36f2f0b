-- A request's need, answers and current step. Cleared away with the request.
CREATE TABLE intakes (
    request_id TEXT PRIMARY KEY,
    kitchen TEXT NOT NULL,
    body TEXT NOT NULL
);
