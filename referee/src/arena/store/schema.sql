-- Version 1. Stores in this form must open in every later release: see `tests/arena/fixture/`.

CREATE TABLE notes (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- A student or a team. One who leaves the roster stays here, in case they come back.
CREATE TABLE students (
    id        INTEGER PRIMARY KEY,
    name      TEXT NOT NULL,
    full_name TEXT,
    ids       TEXT NOT NULL,        -- The gradebook's, as a JSON list.
    alias     TEXT NOT NULL UNIQUE,
    token     TEXT UNIQUE,          -- NULL once it is revoked.
    choice    INTEGER               -- An upload's number, 0 for the roster's path, or NULL.
) STRICT;

-- Its files are in `uploads/ID/`.
CREATE TABLE uploads (
    id            INTEGER PRIMARY KEY,
    student       INTEGER NOT NULL REFERENCES students,
    number        INTEGER NOT NULL, -- From 1, for each student.
    received_at   INTEGER NOT NULL, -- When it began to arrive, in milliseconds since 1970.
    digest        TEXT NOT NULL,
    bytes         INTEGER NOT NULL, -- On disk.
    is_removed    INTEGER NOT NULL DEFAULT 0,
    state         TEXT NOT NULL DEFAULT 'waiting',
    ever_passed   INTEGER NOT NULL DEFAULT 0,
    checked_under TEXT,             -- The hash of the game and limits.
    trouble       TEXT,             -- Why the machine could not check it.
    contents      TEXT NOT NULL,    -- JSON: the files' names, and what unpacking left out.
    report        TEXT,             -- JSON: the steps of its check.
    UNIQUE (student, number)
) STRICT;

-- An upload, or one version of an engine of the roster.
CREATE TABLE players (
    id      INTEGER PRIMARY KEY,
    student INTEGER REFERENCES students,
    upload  INTEGER UNIQUE REFERENCES uploads,
    name    TEXT,
    version TEXT,
    UNIQUE (name, version)
) STRICT;
CREATE INDEX players_by_student ON players (student);

-- The ladder reads all of these at each start, so the bulk of a game is in `records`.
CREATE TABLE games (
    id          INTEGER PRIMARY KEY,
    conditions  INTEGER NOT NULL,   -- The hash of the game and the practice limits.
    first       INTEGER NOT NULL REFERENCES players,
    second      INTEGER NOT NULL REFERENCES players,
    outcome     TEXT NOT NULL,
    fingerprint INTEGER NOT NULL,   -- The hash of its moves, by which a repeat counts once.
    reason      TEXT NOT NULL,
    finished_at INTEGER NOT NULL    -- Seconds since 1970.
) STRICT;
CREATE INDEX games_by_first ON games (first, conditions);
CREATE INDEX games_by_second ON games (second, conditions);

-- The ladder's last fit, which keeps the scale where it was after a restart.
CREATE TABLE ratings (
    conditions INTEGER NOT NULL,
    player     INTEGER NOT NULL REFERENCES players,
    elo        REAL NOT NULL,
    margin     REAL NOT NULL,
    PRIMARY KEY (conditions, player)
) STRICT, WITHOUT ROWID;

-- Each BLOB is deflated. A record is JSON, as in a journal. Only the latest are kept.
CREATE TABLE records (
    game         INTEGER PRIMARY KEY REFERENCES games,
    bytes_so_far INTEGER NOT NULL,  -- Of this record and all before it, kept or not.
    record       BLOB NOT NULL
) STRICT;

CREATE TABLE analyses (
    game     INTEGER PRIMARY KEY REFERENCES games,
    analysis BLOB NOT NULL
) STRICT;

-- Only each student's latest are kept.
CREATE TABLE logs (
    student INTEGER NOT NULL REFERENCES students,
    game    INTEGER NOT NULL REFERENCES games,
    side    INTEGER NOT NULL,       -- 0 for the first player.
    log     BLOB NOT NULL,
    UNIQUE (student, game, side)
) STRICT;
