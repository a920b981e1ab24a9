-- A migration that has been released is never edited: add another.
-- Times are seconds since 1970. Columns marked JSON hold the serde form of the Rust type named.

CREATE TABLE hills (
    key       TEXT PRIMARY KEY,
    -- JSON `Rules`, as last served. A change that would mix cells played under different terms is refused.
    rules     TEXT NOT NULL,
    is_paused INTEGER NOT NULL DEFAULT 0,
    -- Whether the latest referee took it on. The challenges of any other hill wait, and count against no limit.
    is_served INTEGER NOT NULL DEFAULT 1
) STRICT;

CREATE TABLE authors (
    number    INTEGER PRIMARY KEY,
    -- The name's `name_key`.
    key       TEXT NOT NULL UNIQUE,
    name      TEXT NOT NULL,
    -- An argon2 hash. Nobody can sign in without one.
    verifier  TEXT,
    is_banned INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The starter warriors' author, whose name nobody may take.
INSERT INTO authors (number, key, name) VALUES (1, 'corehlll', 'corehill');

CREATE TABLE tokens (
    digest     BLOB PRIMARY KEY,
    id         BLOB NOT NULL,
    author     INTEGER NOT NULL REFERENCES authors,
    -- An API token has a label, and a session has an end.
    label      TEXT,
    expires_at INTEGER CHECK ((label IS NULL) != (expires_at IS NULL)),
    made_at    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX tokens_by_author ON tokens (author);

-- A warrior is sent once, to one hill, so its number also orders that hill's queue.
CREATE TABLE warriors (
    number    INTEGER PRIMARY KEY,
    id        BLOB NOT NULL UNIQUE,
    hill      TEXT NOT NULL REFERENCES hills,
    name      TEXT NOT NULL,
    author    TEXT NOT NULL,
    owner     INTEGER REFERENCES authors,
    is_public INTEGER NOT NULL,
    sent_at   INTEGER NOT NULL,
    seed      INTEGER NOT NULL,
    -- If it was imported: a digest of its source, by which an import resumes.
    digest    BLOB,
    url       TEXT,
    strategy  TEXT NOT NULL,
    -- JSON `Code`.
    code      TEXT NOT NULL,
    source    TEXT NOT NULL
) STRICT;
CREATE INDEX warriors_by_owner ON warriors (owner) WHERE owner IS NOT NULL;
CREATE UNIQUE INDEX imports ON warriors (hill, digest) WHERE digest IS NOT NULL;

CREATE TABLE challenges (
    warrior INTEGER PRIMARY KEY REFERENCES warriors,
    id      BLOB NOT NULL UNIQUE,
    hill    TEXT NOT NULL REFERENCES hills,
    state   TEXT NOT NULL CHECK (state IN ('queued', 'done', 'failed')),
    is_test INTEGER NOT NULL,
    -- Whose share of the queue it uses. Forgotten once it is judged.
    sender  TEXT,
    -- JSON: what its `;kill` lines name.
    kills   TEXT NOT NULL,
    -- JSON `Verdict`.
    verdict TEXT
) STRICT;
CREATE INDEX queue ON challenges (hill, warrior) WHERE state = 'queued';
CREATE INDEX senders ON challenges (sender) WHERE sender IS NOT NULL;

-- Each challenge and each withdrawal on a hill, numbered from 1.
CREATE TABLE turns (
    hill      TEXT NOT NULL REFERENCES hills,
    turn      INTEGER NOT NULL,
    -- The hill's successful challenges so far.
    age       INTEGER NOT NULL,
    at        INTEGER NOT NULL,
    challenge INTEGER UNIQUE REFERENCES challenges,
    -- The mean distance to the nearest.
    diversity REAL NOT NULL,
    -- JSON `[Departure]`.
    departures TEXT NOT NULL,
    -- JSON: the members afterwards, best first, as [warrior, percent score].
    ranking   TEXT NOT NULL,
    UNIQUE (hill, turn)
) STRICT;

-- Who was a member when. A challenger that failed goes in the turn in which it came.
CREATE TABLE seats (
    warrior   INTEGER PRIMARY KEY REFERENCES warriors,
    hill      TEXT NOT NULL REFERENCES hills,
    came      INTEGER NOT NULL,
    -- The hill's age once it had come.
    born      INTEGER NOT NULL,
    -- JSON `Reason`, from when it is asked to go until the referee has taken it off.
    leaving   TEXT,
    went      INTEGER,
    final_age INTEGER,
    -- JSON `Departure`.
    departure TEXT
) STRICT;
CREATE INDEX members ON seats (hill) WHERE went IS NULL;
CREATE INDEX leavers ON seats (hill) WHERE leaving IS NOT NULL;
CREATE INDEX fame ON seats (hill, final_age) WHERE final_age > 0;

-- The newer warrior's results against the older, under the newer one's seed. Never deleted.
CREATE TABLE cells (
    newer    INTEGER NOT NULL,
    -- Below 0, a warrior of the hill's benchmark.
    older    INTEGER NOT NULL CHECK (older <= newer),
    wins     INTEGER NOT NULL,
    losses   INTEGER NOT NULL,
    ties     INTEGER NOT NULL,
    -- Played for a what-if, not in the newer warrior's challenge.
    is_extra INTEGER NOT NULL,
    PRIMARY KEY (newer, older)
) STRICT, WITHOUT ROWID;

-- Each warrior's results in the melee that a challenger brought about.
CREATE TABLE melees (
    challenger INTEGER NOT NULL REFERENCES warriors,
    warrior    INTEGER NOT NULL REFERENCES warriors,
    wins       INTEGER NOT NULL,
    losses     INTEGER NOT NULL,
    ties       INTEGER NOT NULL,
    points     INTEGER NOT NULL,
    PRIMARY KEY (challenger, warrior)
) STRICT, WITHOUT ROWID;
