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

-- How many turns it took to find a number, on the terms that a server was started with.
CREATE TABLE lengths (
    min INTEGER NOT NULL,
    max INTEGER NOT NULL,
    lies INTEGER NOT NULL,
    turns INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    PRIMARY KEY (min, max, lies, turns)
) STRICT, WITHOUT ROWID;
INSERT INTO lengths
    SELECT detail ->> '$.range.min', detail ->> '$.range.max', coalesce(detail ->> 'lies', 0),
        detail ->> 'turn_count', count(*)
    FROM rounds WHERE detail ->> 'outcome' = 'found' GROUP BY 1, 2, 3, 4;

-- Each player's latest round with answers that cannot all stand, as JSON.
CREATE TABLE cheats (
    player INTEGER PRIMARY KEY REFERENCES players,
    at INTEGER NOT NULL,
    in_exam INTEGER NOT NULL,
    detail TEXT NOT NULL
) STRICT;
CREATE INDEX cheats_by_time ON cheats (at);
INSERT INTO cheats
    SELECT player, max(ended), in_exam, detail FROM (
        SELECT player, ended, 0 AS in_exam, detail FROM rounds
        UNION ALL SELECT player, ended, 1, value FROM exams, json_each(exams.detail)
    ) WHERE detail -> 'clashing' NOTNULL GROUP BY player;
