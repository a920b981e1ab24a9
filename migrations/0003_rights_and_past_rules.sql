-- `store/upgrade.rs` finishes this migration with the steps that SQL cannot take.

-- One row, which the upgrade adds.
CREATE TABLE server (
    -- Keys the digests of senders' addresses, of forms and of receipts.
    secret     BLOB NOT NULL,
    -- While it is set, the latest changes may be in the `-wal` file alone.
    is_running INTEGER NOT NULL
) STRICT;

-- Two authors may now share a key, as Ian and Lan do.
PRAGMA defer_foreign_keys = ON;
CREATE TABLE old_authors AS SELECT * FROM authors;
DROP TABLE authors;
CREATE TABLE authors (
    number    INTEGER PRIMARY KEY,
    -- The name's `name_key` and `name_shape`. Any name that is the same name shares one of them.
    key       TEXT NOT NULL,
    shape     TEXT NOT NULL,
    name      TEXT NOT NULL UNIQUE,
    -- An argon2 hash. Nobody can sign in without one.
    verifier  TEXT,
    is_banned INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO authors SELECT number, key, '', name, verifier, is_banned FROM old_authors;
DROP TABLE old_authors;
CREATE INDEX authors_by_key ON authors (key);
CREATE INDEX authors_by_shape ON authors (shape);

-- The addresses from which an author has given the right password, in order of the first time.
CREATE TABLE known_addresses (
    number  INTEGER PRIMARY KEY,
    author  INTEGER NOT NULL REFERENCES authors,
    -- A keyed digest.
    address TEXT NOT NULL,
    UNIQUE (author, address)
) STRICT;
CREATE INDEX known_authors ON known_addresses (address);

-- A challenge's `sender` is a keyed digest from now on.
UPDATE challenges SET sender = NULL WHERE sender IS NOT NULL;
-- JSON `Diagnostics`, for whoever sent it.
ALTER TABLE challenges ADD COLUMN warnings TEXT NOT NULL DEFAULT '[]';
-- Why it was answered as a test, though it was not sent as one.
ALTER TABLE challenges ADD COLUMN held_back TEXT;

-- Who sent each challenge of the last day, and how many of other people's warriors it pushed off.
CREATE TABLE recent_entries (
    warrior    INTEGER PRIMARY KEY REFERENCES warriors,
    hill       TEXT NOT NULL REFERENCES hills,
    -- A keyed digest.
    sender     TEXT NOT NULL,
    -- Null while it is queued.
    judged_at  INTEGER,
    pushed_off INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX recent_push_offs ON recent_entries (sender, hill) WHERE pushed_off > 0;
CREATE INDEX recent_entries_by_time ON recent_entries (judged_at);

-- Which of its address's hourly allowances a letter counts against.
ALTER TABLE outbox ADD COLUMN allowance TEXT NOT NULL DEFAULT '';
ALTER TABLE followers ADD COLUMN allowance TEXT NOT NULL DEFAULT '';

-- Each set of rules that a hill has been served under.
CREATE TABLE rule_sets (
    number     INTEGER PRIMARY KEY,
    hill       TEXT NOT NULL REFERENCES hills,
    -- JSON `Rules`.
    rules      TEXT NOT NULL,
    -- The second format kept only a hill's latest rules. Its turns are assumed to have had those.
    is_assumed INTEGER NOT NULL
) STRICT;
INSERT INTO rule_sets (hill, rules, is_assumed) SELECT key, rules, true FROM hills;
-- The rules that it was judged under.
ALTER TABLE turns ADD COLUMN rule_set INTEGER REFERENCES rule_sets;
UPDATE turns SET rule_set = (SELECT number FROM rule_sets WHERE hill = turns.hill);
ALTER TABLE challenges ADD COLUMN rule_set INTEGER REFERENCES rule_sets;
UPDATE challenges SET rule_set = (SELECT number FROM rule_sets WHERE hill = challenges.hill) WHERE state = 'done';

-- `;kill` lines that were mailed with no warrior. Under other rules they could have reached other warriors.
CREATE TABLE lone_kills (
    number     INTEGER PRIMARY KEY,
    hill       TEXT NOT NULL REFERENCES hills,
    after_turn INTEGER NOT NULL,
    owner      INTEGER NOT NULL REFERENCES authors,
    -- JSON: what they name.
    kills      TEXT NOT NULL
) STRICT;
