# Noughts on PostgreSQL. Once, before the first start: echo "POSTGRES_PASSWORD=$(openssl rand -hex 16)" > .env
services:
  noughts:
    build: .
    restart: unless-stopped
    ports:
      - "7333:7333"
      - "2222:2222"
    environment:
      # That image has no TLS, and only these two containers share its network.
      NOUGHTS_DATABASE: postgres://noughts:${POSTGRES_PASSWORD:?put it in .env}@database/noughts?sslmode=disable
      NOUGHTS_SSH_LISTEN: 0.0.0.0:2222
    volumes:
      - noughts:/data
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: noughts
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP, since the first start answers on its socket before it is done.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "noughts"]
      interval: 5s

volumes:
  noughts:
  database:
