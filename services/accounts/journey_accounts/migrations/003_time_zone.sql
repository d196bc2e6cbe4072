-- Null until an admin has chosen one, and UTC meanwhile.
ALTER TABLE institutions ADD time_zone text;
