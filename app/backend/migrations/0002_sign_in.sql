-- Times are Unix seconds.

-- Local accounts, and whoever a provider or a proxy has vouched for. `name` and `group_names` are what Kubernetes sees.
CREATE TABLE users (
    name TEXT PRIMARY KEY,
    source TEXT NOT NULL,
    -- The provider's id of the person, which keeps a name from passing to someone else.
    subject TEXT NOT NULL,
    group_names TEXT NOT NULL,
    administrator BIGINT NOT NULL,
    disabled BIGINT NOT NULL,
    password_hash TEXT NOT NULL,
    password_temporary BIGINT NOT NULL,
    seen_at BIGINT NOT NULL
);

-- A cookie is an id under the console's signature, so these rows alone sign nobody in.
CREATE TABLE sign_ins (
    id TEXT PRIMARY KEY,
    user_name TEXT NOT NULL,
    address TEXT NOT NULL,
    agent TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sign_ins_by_user ON sign_ins (user_name);

CREATE TABLE sign_in_codes (
    digest TEXT PRIMARY KEY,
    ticket TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE sign_in_attempts (
    bucket TEXT PRIMARY KEY,
    attempts BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
