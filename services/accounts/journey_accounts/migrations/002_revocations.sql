-- Every token that is made from a sign-in or an MCP key carries its stamp. Ending the sign-in, or
-- giving it a new stamp, revokes those tokens.
ALTER TABLE refresh_tokens ADD stamp uuid NOT NULL DEFAULT gen_random_uuid();
ALTER TABLE mcp_keys ADD stamp uuid NOT NULL DEFAULT gen_random_uuid();

CREATE TABLE revocations (
    at    timestamptz PRIMARY KEY,
    stamp uuid NOT NULL
);
COMMENT ON TABLE revocations IS 'Exempt: random stamps that name no one, which every service reads.';

-- It runs at commit, one at a time, so a reader that has seen a row has seen all earlier ones.
CREATE FUNCTION revoke_stamp() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended(current_schema || '/revocations', 0));
    INSERT INTO revocations (at, stamp)
    SELECT greatest(clock_timestamp(), max(at) + interval '1 microsecond'), OLD.stamp
    FROM revocations;
    PERFORM pg_notify(current_schema || '_watchers', '00000000-0000-0000-0000-000000000000');
    RETURN NULL;
END
$$;
CREATE CONSTRAINT TRIGGER revoke_stamp AFTER DELETE OR UPDATE OF stamp ON refresh_tokens
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION revoke_stamp();
CREATE CONSTRAINT TRIGGER revoke_stamp AFTER DELETE OR UPDATE OF stamp ON mcp_keys
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION revoke_stamp();
