FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --locked --release --bin noughts

FROM debian:bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates curl \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o 10001 -g 10001 /data
COPY --from=build /src/target/release/noughts /usr/local/bin/noughts
USER 10001:10001
ENV NOUGHTS_HOME=/data PORT=7333 NOUGHTS_METRICS_LISTEN=0.0.0.0:7334
VOLUME /data
EXPOSE 7333
# The metrics port answers in plain HTTP whatever the public one speaks.
HEALTHCHECK CMD ["curl", "--fail", "--silent", "--max-time", "5", "http://127.0.0.1:7334/healthz"]
ENTRYPOINT ["noughts"]
CMD ["serve"]
