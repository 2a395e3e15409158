-- An imported cluster, whose address and credential are sealed, or, with an empty `credential`, the marks of a
-- kubeconfig context.
CREATE TABLE clusters (
    id TEXT PRIMARY KEY,
    label TEXT NOT NULL,
    read_only BIGINT NOT NULL,
    production BIGINT NOT NULL,
    credential TEXT NOT NULL,
    created BIGINT NOT NULL
);
