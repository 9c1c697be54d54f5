#!/usr/bin/env bash
# A throwaway PostgreSQL on port $PORT, with $CERTIFICATE and $KEY for TLS and $PASSWORD for its one user.
# It prints the folders of its programs and of its data. Then it obeys each `start` or `crash` on standard
# input, answering with a line. At the end of input, however the test ended, it removes all traces.
set -euo pipefail
cd /

programs="$(printf '%s\n' /usr/lib/postgresql/*/bin | sort --version-sort | tail -n 1)"
# PostgreSQL refuses to run as root.
as_owner() { if ((EUID)); then "$@"; else runuser -u nobody -- "$@"; fi; }
run() { as_owner env PGDATA="$data" "$programs/$1" "${@:2}" >/dev/null; }

data="$(as_owner mktemp -d)"
trap 'run pg_ctl stop --mode immediate 2>/dev/null || true; rm -rf "$data"' EXIT
run initdb --username admin --auth trust --encoding UTF8 --no-locale --no-sync
write() { as_owner install --mode 600 /dev/null "$data/$1" && cat >"$data/$1"; }
write server.crt <<<"$CERTIFICATE"
write server.key <<<"$KEY"
# SCRAM is slow in a debug build, so only the tests of TLS use it.
write pg_hba.conf <<<'local all admin trust
hostssl all noughts 127.0.0.1/32 scram-sha-256
host all noughts 127.0.0.1/32 password'
# Without fsync a commit still outlives a crash of PostgreSQL, though not of the machine.
write postgresql.conf <<<"listen_addresses = '127.0.0.1'
port = $PORT
unix_socket_directories = '$data'
max_connections = 500
ssl = on
fsync = off"
run postgres --single -c log_checkpoints=off postgres <<<"CREATE USER noughts PASSWORD '$PASSWORD'"
printf '%s\n' "$programs" "$data"

while read -r order; do
  case "$order" in
    start) run pg_ctl start --log "$data/log" </dev/null ;;
    crash) run pg_ctl stop --mode immediate ;;
  esac
  echo "$order"
done
