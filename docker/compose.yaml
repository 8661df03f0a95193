# docker compose -f docker/compose.yaml up
# docker compose -f docker/compose.yaml --profile gpu up --scale ergo=0
#
# nginx and Prometheus find the replicas by the name "ergo", so `--scale ergo=N` needs no edit.
name: ergo

x-locked-down: &locked-down
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-replica: &replica
  <<: *locked-down
  environment:
    ERGO_GRAPH: # Such as staff=/graphs/staff.tsv. With none, the example graph is served.
    ERGO_API_KEY: # A graph of your own needs this, or ERGO_PUBLIC=1.
    ERGO_PUBLIC:
    ERGO_PUBLIC_METRICS: 1 # For Prometheus. nginx does not pass /metrics on.
    ERGO_ALLOW_HOST:
    ERGO_MODEL:
    ERGO_REQUEST_TIMEOUT: 120 # A fixed deadline, which nginx outwaits.
    ERGO_THREADS: # Replicas on one machine should share its cores out.
  volumes: ["${GRAPHS:-../examples}:/graphs:ro"]
  stop_grace_period: 30s # Past --drain-timeout.

services:
  ergo:
    <<: *replica
    image: ergo:cpu
    pull_policy: build
    build: {context: .., target: cpu}
    deploy: {replicas: 2}

  ergo-gpu:
    <<: *replica
    profiles: [gpu]
    image: ergo:cuda
    pull_policy: build
    build: {context: .., target: cuda}
    networks:
      default: {aliases: [ergo]}
    tmpfs: [/tmp]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  nginx:
    <<: *locked-down
    image: nginx:1.30-alpine
    user: "101:101"
    entrypoint: [nginx, -p, /tmp, -e, stderr, -c, /etc/nginx/nginx.conf]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    tmpfs: [/tmp]
    ports: ["${PUBLISH:-127.0.0.1:8080}:8000"]
    depends_on: [ergo] # So that it stops first.
    stop_grace_period: 30s

  prometheus:
    <<: *locked-down
    image: prom/prometheus:v3.5.0
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    ports: ["127.0.0.1:9090:9090"]

volumes:
  prometheus:
