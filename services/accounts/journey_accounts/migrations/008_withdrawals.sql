-- Those in the journal that this database has undergone. One that is restored lacks the later ones.
CREATE TABLE withdrawals (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY
);
