-- The platform's one row: the network as arrays, with its cross-references.
CREATE TABLE network (
    institution uuid PRIMARY KEY DEFAULT current_institution(),
    id          uuid NOT NULL,
    packed      bytea NOT NULL
);
ALTER TABLE network ALTER packed SET STORAGE EXTERNAL;

-- A copy of each concept's grounding, and the entities that it was last matched to.
CREATE TABLE concepts (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    version     bigint NOT NULL,
    name        text NOT NULL,
    type        text NOT NULL,
    term        text,
    codes       text[] NOT NULL,
    -- Whether a name alone may match it to an entity.
    by_name     boolean NOT NULL,
    wanted      boolean NOT NULL,
    entities    text[] NOT NULL DEFAULT '{}',
    PRIMARY KEY (institution, id)
);
CREATE INDEX concepts_matched ON concepts (institution) WHERE entities <> '{}';

-- A digest of what each of the school's patches holds, so that a run sends only what differs.
CREATE TABLE blocks (
    institution uuid NOT NULL DEFAULT current_institution(),
    aggregate   text NOT NULL,
    digest      bigint NOT NULL,
    PRIMARY KEY (institution, aggregate)
);

CREATE TABLE imports (
    institution uuid PRIMARY KEY DEFAULT current_institution(),
    -- Rises with each run. An earlier run stops once it sees that.
    run         bigint NOT NULL DEFAULT 1,
    -- The network and the settings of the last run that ended.
    made_from   uuid,
    entities    integer NOT NULL DEFAULT 0,
    edges       integer NOT NULL DEFAULT 0,
    unsent      integer NOT NULL DEFAULT 0
);
