-- The newest state event of each aggregate that the service names in its read_models.
CREATE TABLE read_models (
    institution uuid NOT NULL DEFAULT current_institution(),
    event_type  text COLLATE "C" NOT NULL,
    key         text COLLATE "C" NOT NULL,
    version     bigint NOT NULL,
    batch       integer NOT NULL,
    batches     integer NOT NULL,
    event       text NOT NULL,
    PRIMARY KEY (institution, event_type, key, version, batch)
);
