-- In a service that makes paid calls: every service's costs, until accounts has counted them.
CREATE TABLE recent_costs (
    institution uuid NOT NULL DEFAULT current_institution(),
    service     text NOT NULL,
    at          timestamptz NOT NULL,
    dollars     double precision NOT NULL
);
CREATE INDEX recent_costs_of_institution ON recent_costs (institution);
