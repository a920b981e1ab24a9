-- Messages that have been dealt with. Nothing of their text is kept.
CREATE TABLE received (
    -- A digest that a second delivery shares, or a provider's one-time token.
    key     BLOB PRIMARY KEY,
    -- The digest of the message.
    message BLOB NOT NULL,
    at      INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX received_by_time ON received (at);

CREATE TABLE addresses (
    address      TEXT PRIMARY KEY COLLATE NOCASE,
    -- Known only to whoever reads the address's mail. It starts and stops notices.
    token        TEXT NOT NULL UNIQUE,
    is_confirmed INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

-- Who sent a warrior by mail, until it has left its hill.
CREATE TABLE followers (
    warrior  INTEGER PRIMARY KEY REFERENCES warriors,
    hill     TEXT NOT NULL REFERENCES hills,
    address  TEXT NOT NULL COLLATE NOCASE REFERENCES addresses,
    interest TEXT NOT NULL CHECK (interest IN ('quiet', 'normal', 'verbose')),
    -- JSON `Letter`: the reply that waits for the verdict.
    reply    TEXT NOT NULL
) STRICT;
CREATE INDEX followers_by_hill ON followers (hill);

CREATE TABLE outbox (
    number   INTEGER PRIMARY KEY,
    id       BLOB NOT NULL,
    address  TEXT NOT NULL COLLATE NOCASE REFERENCES addresses,
    made_at  INTEGER NOT NULL,
    tries    INTEGER NOT NULL DEFAULT 0,
    -- Both are null once it is sent. The row stays for an hour, to count against its address.
    due_at   INTEGER,
    -- JSON `Letter`.
    letter   TEXT
) STRICT;
CREATE INDEX outbox_due ON outbox (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX outbox_by_address ON outbox (address, made_at);
