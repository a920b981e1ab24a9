ARG RUST=rust:1.95-bookworm
ARG BASE=debian:bookworm-slim

FROM ${RUST} AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release

FROM ${BASE}
RUN apt-get update && apt-get install --yes --no-install-recommends curl && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 corehill && install --directory --owner corehill --mode 700 /data
COPY --from=build /source/target/release/corehill /usr/local/bin/
USER corehill
ENV COREHILL_LISTEN=0.0.0.0:8000 COREHILL_DATA=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8000/healthz"]
ENTRYPOINT ["corehill"]
CMD ["serve"]
