-- Times are Unix seconds. `owner` is a Kubernetes user name, or empty in personal mode; `limits` is JSON.
CREATE TABLE access_keys (
    id TEXT PRIMARY KEY,
    secret_digest TEXT NOT NULL,
    name TEXT NOT NULL,
    owner TEXT NOT NULL,
    limits TEXT NOT NULL,
    -- 0 for no, 1 by its owner, 2 by an administrator.
    disabled BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    -- 0 for never.
    used_at BIGINT NOT NULL
);
CREATE INDEX access_keys_by_owner ON access_keys (owner);
