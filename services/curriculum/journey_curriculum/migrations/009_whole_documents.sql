-- A person placed the chunk's whole document, so chunks that it gains later go the same way.
ALTER TABLE placements ADD with_document boolean NOT NULL DEFAULT false;
