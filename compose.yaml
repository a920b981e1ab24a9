# A server, a broker and workers. Run: NATS_TOKEN=$(openssl rand -hex 24) docker compose up --scale worker=4
x-corehill: &corehill
  build: .
  environment:
    COREHILL_NATS: nats://${NATS_TOKEN:?set NATS_TOKEN to a long random word}@broker:4222
  depends_on: [broker]
  restart: unless-stopped

services:
  server:
    <<: *corehill
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data"]
  worker:
    <<: *corehill
    command: [worker]
    healthcheck: { disable: true }
  broker:
    image: nats:2
    command: [--jetstream, --auth, "${NATS_TOKEN}"]
    restart: unless-stopped

volumes:
  data:
