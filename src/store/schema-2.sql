-- A removed student has no code that works, and keeps their results.
ALTER TABLE players ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;

-- Format 1 kept an e-mail address as the login of a student who had no other.
ALTER TABLE players ADD COLUMN email TEXT;
UPDATE players SET email = login_id, login_id = NULL WHERE login_id LIKE '%_@_%' AND canvas_id IS NULL;

CREATE INDEX chosen_names ON players (rounds_written + exam_attempts > 0) WHERE NOT enrolled;

-- Format 1 kept only the end of an attempt. That stands for its start, and it has no address.
ALTER TABLE exams ADD COLUMN started INTEGER NOT NULL DEFAULT 0;
ALTER TABLE exams ADD COLUMN address TEXT;
UPDATE exams SET started = ended;
CREATE INDEX grades ON exams (player, attempt, started, score);
