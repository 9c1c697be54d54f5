-- Whose each ssh key is, by the hash of the public key, with what the client remembers for it.
CREATE TABLE ssh_keys (
    hash bytea PRIMARY KEY,
    player bigint NOT NULL,
    notes text NOT NULL
);
CREATE INDEX ssh_keys_by_player ON ssh_keys (player);

-- Players whose name the operator has reset, until a server has done so.
CREATE TABLE name_resets (player bigint PRIMARY KEY);
