-- Whose each ssh key is, by the hash of the public key, with what the client remembers for it.
CREATE TABLE ssh_keys (
    hash BLOB PRIMARY KEY,
    player INTEGER NOT NULL,
    notes TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX ssh_keys_by_player ON ssh_keys (player);

-- Players whose name the operator has reset, until a server has done so.
CREATE TABLE name_resets (player INTEGER PRIMARY KEY) STRICT;
