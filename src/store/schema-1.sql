PRAGMA application_id = 1735746931;

CREATE TABLE house (pool INTEGER NOT NULL CHECK (pool >= 0)) STRICT;
INSERT INTO house VALUES (10000);

CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    -- 1 for a student from a roster, 0 for a player made with /name.
    enrolled INTEGER NOT NULL,
    canvas_id TEXT,
    school_id TEXT,
    login_id TEXT,
    section TEXT,
    code_hash BLOB NOT NULL UNIQUE,
    -- Rises with each new code, which ends the logins made with the old one.
    code_number INTEGER NOT NULL DEFAULT 1,
    chips INTEGER NOT NULL CHECK (chips >= 0),
    grants INTEGER NOT NULL,
    has_bet INTEGER NOT NULL DEFAULT 0,
    rounds INTEGER NOT NULL DEFAULT 0,
    contradictions INTEGER NOT NULL DEFAULT 0,
    abandoned INTEGER NOT NULL DEFAULT 0,
    exam_attempts INTEGER NOT NULL DEFAULT 0,
    exam_best INTEGER,
    latest_mistake TEXT,
    -- 1 until a round or an exam has gone well since the latest mistake.
    struggling INTEGER NOT NULL DEFAULT 0,
    -- Times are Unix milliseconds.
    last_seen INTEGER,
    -- How many rows were ever written to rounds for this player.
    rounds_written INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX players_by_name ON players (name_key);
CREATE INDEX students ON players (enrolled) WHERE enrolled;
CREATE INDEX players_by_winnings ON players (grants - chips) WHERE has_bet;

-- Each player's latest rounds, as JSON.
CREATE TABLE rounds (
    player INTEGER NOT NULL REFERENCES players,
    number INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    detail TEXT NOT NULL,
    UNIQUE (player, number)
) STRICT;

-- Each player's best and latest exams, with their rounds as a JSON array.
CREATE TABLE exams (
    player INTEGER NOT NULL REFERENCES players,
    attempt INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    score INTEGER NOT NULL,
    detail TEXT NOT NULL,
    UNIQUE (player, attempt)
) STRICT;
