-- An objective returns to a session that was removed, if one with that title is added again.
ALTER TABLE slos ADD former_session text;
