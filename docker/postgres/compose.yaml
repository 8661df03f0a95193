# ergo over a live PostgreSQL database, which holds the example shop:
#
# OWNER_PASSWORD=... READER_PASSWORD=... ERGO_API_KEY=... docker compose -f docker/postgres/compose.yaml up
name: ergo-postgres

services:
  ergo:
    image: ergo:cpu
    pull_policy: build
    build: {context: ../.., target: cpu}
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    environment:
      ERGO_GRAPH: shop=postgresql://ergo@postgres/shop
      ERGO_API_KEY: ${ERGO_API_KEY:?choose a key for callers}
      PGPASSWORD: ${READER_PASSWORD:?choose a password for the role that only reads}
    ports: ["127.0.0.1:8080:8080"]
    depends_on:
      postgres: {condition: service_healthy}
    stop_grace_period: 30s # Past --drain-timeout.

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_DB: shop
      POSTGRES_PASSWORD: ${OWNER_PASSWORD:?choose a password for the owner}
      READER_PASSWORD:
      SHOP_FILES: /shop
    volumes:
      - ./shop.sql:/docker-entrypoint-initdb.d/shop.sql:ro
      - ../../examples/shop:/shop:ro
      - data:/var/lib/postgresql/data
    healthcheck:
      # By TCP, which opens only once shop.sql has run.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 30

volumes:
  data:
