-- What decides a grade is now kept apart from the turns, which are far larger and are let go sooner.
CREATE TABLE attempts (
    player INTEGER NOT NULL REFERENCES players,
    attempt INTEGER NOT NULL,
    started INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    score INTEGER NOT NULL,
    rounds_played INTEGER NOT NULL,
    -- An attempt from format 1 has no address.
    address TEXT,
    PRIMARY KEY (player, attempt)
) STRICT, WITHOUT ROWID;
INSERT INTO attempts
    SELECT player, attempt, started, ended, score, json_array_length(detail), address FROM exams;

-- The rounds of some of the attempts, as a JSON array.
CREATE TABLE attempt_turns (
    player INTEGER NOT NULL REFERENCES players,
    attempt INTEGER NOT NULL,
    detail TEXT NOT NULL,
    UNIQUE (player, attempt)
) STRICT;
INSERT INTO attempt_turns SELECT player, attempt, detail FROM exams;
DROP TABLE exams;

-- How many rows the player has in attempts. To count them at each save would be slow.
ALTER TABLE players ADD COLUMN attempts_kept INTEGER NOT NULL DEFAULT 0;
UPDATE players SET attempts_kept = (SELECT count(*) FROM attempts WHERE player = id)
    WHERE exam_attempts > 0;

-- The words of the name in alphabetical order, without capitals or accents.
ALTER TABLE players ADD COLUMN name_words TEXT NOT NULL DEFAULT '';
UPDATE players SET name_words = sorted_words(name);
DROP INDEX players_by_name;
CREATE INDEX players_by_name ON players (name_words);

-- A teacher may type an ID without its zeros or its capitals.
CREATE INDEX players_by_canvas_id ON players (lower(ltrim(canvas_id, '0'))) WHERE canvas_id NOTNULL;
CREATE INDEX players_by_school_id ON players (lower(ltrim(school_id, '0'))) WHERE school_id NOTNULL;
CREATE INDEX players_by_login_id ON players (lower(ltrim(login_id, '0'))) WHERE login_id NOTNULL;
CREATE INDEX players_by_email ON players (lower(ltrim(email, '0'))) WHERE email NOTNULL;

-- This rises with each change by a roster command, so that two at once can notice each other.
ALTER TABLE house ADD COLUMN class_version INTEGER NOT NULL DEFAULT 0;
