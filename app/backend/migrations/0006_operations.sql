-- Times are Unix microseconds. `object`, `options` and `request` are JSON. So are `note` and `stop`, which hold a sentence
-- in each language, or are empty.
CREATE TABLE operations (
    id TEXT PRIMARY KEY,
    who TEXT NOT NULL,
    kind TEXT NOT NULL,
    object TEXT NOT NULL,
    more_objects BIGINT NOT NULL,
    -- The uid of an object that only one operation may work on at a time, or empty.
    subject TEXT NOT NULL,
    options TEXT NOT NULL,
    -- Of its kind, options and items as they were asked for.
    digest TEXT NOT NULL,
    state TEXT NOT NULL,
    note TEXT NOT NULL,
    -- Why it is to stop.
    stop TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    -- When its process last gave a sign of life.
    seen_at BIGINT NOT NULL
);
CREATE INDEX operations_by_time ON operations (started_at);
CREATE INDEX operations_by_user ON operations (who, started_at);
CREATE INDEX operations_by_state ON operations (state);
CREATE UNIQUE INDEX operations_on_subject ON operations (subject) WHERE state = 'running' AND subject <> '';

CREATE TABLE operation_items (
    operation TEXT NOT NULL,
    position BIGINT NOT NULL,
    object TEXT NOT NULL,
    uid TEXT NOT NULL,
    -- What is sent to it, where that holds no manifest.
    request TEXT NOT NULL,
    state TEXT NOT NULL,
    note TEXT NOT NULL,
    PRIMARY KEY (operation, position)
);
CREATE INDEX operation_items_by_uid ON operation_items (uid);
