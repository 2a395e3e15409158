-- `at` is in Unix microseconds. `words` repeats the other texts in lower case, because the two databases fold case
-- differently.
CREATE TABLE audit (
    id TEXT PRIMARY KEY,
    at BIGINT NOT NULL,
    who TEXT NOT NULL,
    action TEXT NOT NULL,
    cluster TEXT NOT NULL,
    namespace TEXT NOT NULL,
    target TEXT NOT NULL,
    detail TEXT NOT NULL,
    outcome TEXT NOT NULL,
    words TEXT NOT NULL
);
CREATE INDEX audit_by_time ON audit (at, id);
