#!/usr/bin/env bash
# A throwaway PostgreSQL on port $PORT, with $CERTIFICATE and $KEY for TLS and $PASSWORD for its one user.
# With $PRIMARY, a connection string, it is a streaming standby of that server.
# It prints the folders of its programs and of its data. Then it obeys each order on standard input,
# answering with a line. At the end of input, however the test ended, it removes all traces.
set -euo pipefail
cd /

programs="$(printf '%s\n' /usr/lib/postgresql/*/bin | sort --version-sort | tail -n 1)"
# PostgreSQL refuses to run as root.
as_owner() { if ((EUID)); then "$@"; else runuser -u nobody -- "$@"; fi; }
run() { as_owner env PGDATA="$data" "$programs/$1" "${@:2}" >/dev/null; }

data="$(as_owner mktemp -d)"
trap 'run pg_ctl stop --mode immediate 2>/dev/null || true; rm -rf "$data"' EXIT
if [[ $PRIMARY ]]; then
  run pg_basebackup --dbname "$PRIMARY" --pgdata "$data" --write-recovery-conf --checkpoint fast --no-sync
else
  run initdb --username admin --auth trust --encoding UTF8 --no-locale --no-sync
  run postgres --single -c log_checkpoints=off -c fsync=off postgres <<<"CREATE USER noughts PASSWORD '$PASSWORD'"
fi
write() { as_owner install --mode 600 /dev/null "$data/$1" && cat >"$data/$1"; }
write server.crt <<<"$CERTIFICATE"
write server.key <<<"$KEY"
# SCRAM is slow in a debug build, so only the tests of TLS use it.
write pg_hba.conf <<<'local all admin trust
hostssl all noughts 127.0.0.1/32 scram-sha-256
host all noughts 127.0.0.1/32 password
host replication standby 127.0.0.1/32 password'
# Without fsync a commit still outlives a crash of PostgreSQL, though not of the machine.
write postgresql.conf <<<"listen_addresses = '127.0.0.1'
port = $PORT
unix_socket_directories = '$data'
max_connections = 500
ssl = on
dynamic_shared_memory_type = mmap
fsync = off"
printf '%s\n' "$programs" "$data"

kill_outright() {
  local lock postmaster children
  mapfile -t lock <"$data/postmaster.pid"
  postmaster="${lock[0]}"
  # Stopped first, so that it cannot start new children.
  kill -STOP "$postmaster"
  mapfile -t children < <(grep -ls "^PPid:\s$postmaster$" /proc/[0-9]*/status | cut -d / -f 3)
  # A child may have just ended by itself.
  kill -KILL "${children[@]}" "$postmaster" 2>/dev/null || true
  # It had no chance to give back its shared memory, or its claim on that process id.
  ipcrm --shmem-id "${lock[6]##* }"
  rm "$data/postmaster.pid"
}

while read -r order; do
  case "$order" in
    start) run pg_ctl start --log "$data/log" </dev/null ;;
    crash) run pg_ctl stop --mode immediate ;;
    kill) kill_outright ;;
    promote) run pg_ctl promote ;;
  esac
  echo "$order"
done
