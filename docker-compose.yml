# Every service in a container of its own. `make compose` writes the secrets to .env and starts it.
# A new service needs its URL in x-settings, its database under migrate, a block near the end, and
# its secret under operator.
name: journey-os

x-settings: &settings
  JOURNEY_LOG_LEVEL: ${JOURNEY_LOG_LEVEL:-}
  JOURNEY_OTLP_ENDPOINT: ${JOURNEY_OTLP_ENDPOINT:-http://collector:4318}
  JOURNEY_SERVICE_URLS: >-
    {
      "accounts": "http://accounts:8000",
      "curriculum": "http://curriculum:8000",
      "embed": "http://embed:8000",
      "exams": "http://exams:8000",
      "extract": "http://extract:8000",
      "gateway": "http://gateway:8000",
      "generation": "http://generation:8000",
      "graph-writer": "http://graph-writer:8000",
      "hetionet-importer": "http://hetionet-importer:8000",
      "ingest": "http://ingest:8000",
      "insights": "http://insights:8000",
      "item-bank": "http://item-bank:8000",
      "lod-enricher": "http://lod-enricher:8000",
      "mastery": "http://mastery:8000",
      "notifications": "http://notifications:8000",
      "review": "http://review:8000",
      "sync-retry": "http://sync-retry:8000",
      "web": "http://web:8000"
    }

x-kafka: &kafka
  JOURNEY_KAFKA_SERVERS: kafka:9092
  JOURNEY_KAFKA_USER: journey
  JOURNEY_KAFKA_PASSWORD: ${JOURNEY_KAFKA_PASSWORD:?see docs/deploy/installation.md}

x-neo4j: &neo4j
  JOURNEY_NEO4J_URL: bolt://neo4j:7687
  JOURNEY_NEO4J_PASSWORD: ${JOURNEY_NEO4J_PASSWORD:?see docs/deploy/installation.md}

x-claude: &claude
  JOURNEY_ANTHROPIC_API_KEY: ${JOURNEY_ANTHROPIC_API_KEY:-}

x-image: &image
  image: journey-os
  # It is built here, by migrate. One of that name in a registry would be a stranger's.
  pull_policy: never
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-probe: &probe
  interval: 10s
  timeout: 15s
  retries: 6
  start_period: 2m

x-service: &service
  <<: *image
  restart: unless-stopped
  # A service waits by itself for a store or a service that is down, but not for its tables.
  depends_on:
    migrate: {condition: service_completed_successfully}
  healthcheck:
    <<: *probe
    test:
      - CMD
      - python
      - -c
      - import http.client as h; c = h.HTTPConnection("127.0.0.1", 8000); c.request("GET", "/readyz"); assert c.getresponse().status == 200

volumes:
  postgres:
  kafka:
  neo4j:
  originals:
  vocabularies:
  withdrawals:
  traces:
  metrics:
  grafana:

services:
  postgres:
    image: pgvector/pgvector:0.8.4-pg18
    restart: unless-stopped
    command: [postgres, --max_connections=200]
    shm_size: 256m
    volumes: ["postgres:/var/lib/postgresql"]
    environment:
      POSTGRES_DB: journey
      POSTGRES_PASSWORD: ${JOURNEY_ADMIN_POSTGRES_PASSWORD:?see docs/deploy/installation.md}
      POSTGRES_INITDB_ARGS: -E UTF8 --locale-provider=builtin --locale=C.UTF-8
    healthcheck:
      <<: *probe
      # Over TCP, because the server that runs during the first start listens on a socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]

  kafka:
    image: apache/kafka:4.3.2
    restart: unless-stopped
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_NODE_ID: "1"
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LISTENERS: CLIENT://:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: CLIENT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: CLIENT
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CLIENT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT
      KAFKA_SASL_ENABLED_MECHANISMS: PLAIN
      KAFKA_SASL_MECHANISM_INTER_BROKER_PROTOCOL: PLAIN
      KAFKA_SASL_MECHANISM_CONTROLLER_PROTOCOL: PLAIN
      KAFKA_LISTENER_NAME_CLIENT_PLAIN_SASL_JAAS_CONFIG: &kafka-login >-
        org.apache.kafka.common.security.plain.PlainLoginModule required username="journey"
        password="${JOURNEY_KAFKA_PASSWORD:?see docs/deploy/installation.md}"
        user_journey="${JOURNEY_KAFKA_PASSWORD:?see docs/deploy/installation.md}";
      KAFKA_LISTENER_NAME_CONTROLLER_PLAIN_SASL_JAAS_CONFIG: *kafka-login
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
      KAFKA_LOG_MESSAGE_TIMESTAMP_TYPE: LogAppendTime
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_LOG_CLEANER_DEDUPE_BUFFER_SIZE: "8388608"
      KAFKA_METADATA_MAX_IDLE_INTERVAL_MS: "0"
      KAFKA_NUM_NETWORK_THREADS: "2"
      KAFKA_NUM_IO_THREADS: "4"
      KAFKA_BROKER_SESSION_TIMEOUT_MS: "4000"
      KAFKA_BROKER_HEARTBEAT_INTERVAL_MS: "500"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_HEAP_OPTS: -Xms128m -Xmx384m
    healthcheck:
      <<: *probe
      interval: 20s
      test:
        - CMD-SHELL
        - >-
          umask 077 &&
          printf 'security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config=%s\n'
          "$$KAFKA_LISTENER_NAME_CLIENT_PLAIN_SASL_JAAS_CONFIG" > /tmp/probe.properties &&
          /opt/kafka/bin/kafka-broker-api-versions.sh --bootstrap-server kafka:9092
          --command-config /tmp/probe.properties

  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    volumes: ["neo4j:/data"]
    environment:
      NEO4J_server_http_enabled: "false"
      NEO4J_server_https_enabled: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_auth__enabled: "true"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_server_memory_pagecache_size: 256m
      NEO4J_dbms_memory_transaction_total_max: 200m
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_size: 16m
      NEO4J_db_tx__log_rotation_retention__policy: 2 files
      NEO4J_db_transaction_timeout: 60s
      NEO4J_internal_dbms_bolt_netty__server__shutdown__quiet__period: "0"
      NEO4J_server_memory_heap_initial__size: 128m
      NEO4J_server_memory_heap_max__size: 640m
      NEO4J_server_jvm_additional: -XX:+ExitOnOutOfMemoryError
      NEO4J_AUTH: neo4j/${JOURNEY_NEO4J_PASSWORD:?see docs/deploy/installation.md}
    healthcheck:
      <<: *probe
      interval: 20s
      test:
        - CMD-SHELL
        - NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell "RETURN 1"

  # Makes each service's role from its URL, then the tables and the topics, and exits.
  migrate:
    <<: *image
    build: {context: ., dockerfile: deploy/Dockerfile}
    command: [migrate]
    depends_on:
      postgres: {condition: service_healthy}
      kafka: {condition: service_healthy}
    environment: &databases
      <<: *kafka
      JOURNEY_POSTGRES_ADMIN_URL: postgresql://postgres:${JOURNEY_ADMIN_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_ACCOUNTS_POSTGRES_URL: &accounts-database
        postgresql://journey_accounts:${JOURNEY_ACCOUNTS_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_CURRICULUM_POSTGRES_URL: &curriculum-database
        postgresql://journey_curriculum:${JOURNEY_CURRICULUM_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_EMBED_POSTGRES_URL: &embed-database
        postgresql://journey_embed:${JOURNEY_EMBED_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_EXAMS_POSTGRES_URL: &exams-database
        postgresql://journey_exams:${JOURNEY_EXAMS_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_EXTRACT_POSTGRES_URL: &extract-database
        postgresql://journey_extract:${JOURNEY_EXTRACT_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_GENERATION_POSTGRES_URL: &generation-database
        postgresql://journey_generation:${JOURNEY_GENERATION_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_HETIONET_IMPORTER_POSTGRES_URL: &hetionet-importer-database
        postgresql://journey_hetionet_importer:${JOURNEY_HETIONET_IMPORTER_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_INGEST_POSTGRES_URL: &ingest-database
        postgresql://journey_ingest:${JOURNEY_INGEST_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_INSIGHTS_POSTGRES_URL: &insights-database
        postgresql://journey_insights:${JOURNEY_INSIGHTS_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_ITEM_BANK_POSTGRES_URL: &item-bank-database
        postgresql://journey_item_bank:${JOURNEY_ITEM_BANK_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_LOD_ENRICHER_POSTGRES_URL: &lod-enricher-database
        postgresql://journey_lod_enricher:${JOURNEY_LOD_ENRICHER_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_MASTERY_POSTGRES_URL: &mastery-database
        postgresql://journey_mastery:${JOURNEY_MASTERY_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_NOTIFICATIONS_POSTGRES_URL: &notifications-database
        postgresql://journey_notifications:${JOURNEY_NOTIFICATIONS_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_REVIEW_POSTGRES_URL: &review-database
        postgresql://journey_review:${JOURNEY_REVIEW_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey
      JOURNEY_SYNC_RETRY_POSTGRES_URL: &sync-retry-database
        postgresql://journey_sync_retry:${JOURNEY_SYNC_RETRY_POSTGRES_PASSWORD:?see docs/deploy/installation.md}@postgres/journey

  accounts:
    <<: *service
    command: [run, accounts]
    volumes: ["withdrawals:/var/lib/journey/withdrawals"]
    environment:
      <<: [*settings, *kafka]
      JOURNEY_POSTGRES_URL: *accounts-database
      JOURNEY_WITHDRAWALS: /var/lib/journey/withdrawals
      JOURNEY_SIGNING_SEED: ${JOURNEY_ACCOUNTS_SIGNING_SEED:?see docs/deploy/installation.md}
      JOURNEY_SECRET_DIGESTS: ${JOURNEY_ACCOUNTS_SECRET_DIGESTS:?see docs/deploy/installation.md}
      JOURNEY_SMTP_URL: ${JOURNEY_SMTP_URL:-}
      JOURNEY_MAIL_FROM: ${JOURNEY_MAIL_FROM:-}
      JOURNEY_PUBLIC_URL: ${JOURNEY_PUBLIC_URL:-http://127.0.0.1:8000}

  curriculum:
    <<: *service
    command: [run, curriculum]
    environment:
      <<: [*settings, *kafka, *claude]
      JOURNEY_POSTGRES_URL: *curriculum-database
      JOURNEY_SECRET: ${JOURNEY_CURRICULUM_SECRET:?see docs/deploy/installation.md}

  embed:
    <<: *service
    command: [run, embed]
    environment:
      <<: [*settings, *kafka]
      JOURNEY_POSTGRES_URL: *embed-database
      JOURNEY_VOYAGE_API_KEY: ${JOURNEY_VOYAGE_API_KEY:-}

  exams:
    <<: *service
    command: [run, exams]
    environment:
      <<: [*settings, *kafka]
      JOURNEY_POSTGRES_URL: *exams-database
      JOURNEY_SECRET: ${JOURNEY_EXAMS_SECRET:?see docs/deploy/installation.md}

  extract:
    <<: *service
    command: [run, extract]
    environment:
      <<: [*settings, *kafka, *claude]
      JOURNEY_POSTGRES_URL: *extract-database
      JOURNEY_SECRET: ${JOURNEY_EXTRACT_SECRET:?see docs/deploy/installation.md}

  gateway:
    <<: *service
    command: [run, gateway]
    ports: ["127.0.0.1:${JOURNEY_PORT:-8000}:8000"]
    environment:
      <<: *settings
      JOURNEY_PROXIES: ${JOURNEY_PROXIES:-}

  generation:
    <<: *service
    command: [run, generation]
    environment:
      <<: [*settings, *kafka, *claude, *neo4j]
      JOURNEY_POSTGRES_URL: *generation-database
      JOURNEY_SECRET: ${JOURNEY_GENERATION_SECRET:?see docs/deploy/installation.md}

  graph-writer:
    <<: *service
    command: [run, graph-writer]
    environment:
      <<: [*settings, *kafka, *neo4j]

  hetionet-importer:
    <<: *service
    command: [run, hetionet-importer]
    environment:
      <<: [*settings, *kafka]
      JOURNEY_POSTGRES_URL: *hetionet-importer-database
      JOURNEY_HETIONET_COMMERCIAL: ${JOURNEY_HETIONET_COMMERCIAL:-}

  ingest:
    <<: *service
    command: [run, ingest]
    # Three parsers and three renderers of up to 2 GB each.
    mem_limit: 13g
    mem_reservation: 1g
    volumes: ["originals:/var/lib/journey/originals"]
    environment:
      <<: [*settings, *kafka, *claude]
      JOURNEY_POSTGRES_URL: *ingest-database
      JOURNEY_ORIGINALS: /var/lib/journey/originals
      JOURNEY_ALLOWED_URIS: ${JOURNEY_ALLOWED_URIS:-}

  insights:
    <<: *service
    command: [run, insights]
    environment:
      <<: [*settings, *kafka, *neo4j]
      JOURNEY_POSTGRES_URL: *insights-database
      JOURNEY_SECRET: ${JOURNEY_INSIGHTS_SECRET:?see docs/deploy/installation.md}

  item-bank:
    <<: *service
    command: [run, item-bank]
    environment:
      <<: [*settings, *kafka, *claude]
      JOURNEY_POSTGRES_URL: *item-bank-database
      JOURNEY_SECRET: ${JOURNEY_ITEM_BANK_SECRET:?see docs/deploy/installation.md}

  lod-enricher:
    <<: *service
    command: [run, lod-enricher]
    volumes: ["vocabularies:/var/lib/journey/vocabularies"]
    environment:
      <<: [*settings, *kafka]
      JOURNEY_POSTGRES_URL: *lod-enricher-database
      JOURNEY_UMLS_API_KEY: ${JOURNEY_UMLS_API_KEY:-}
      JOURNEY_VOCABULARY_FOLDER: /var/lib/journey/vocabularies

  mastery:
    <<: *service
    command: [run, mastery]
    environment:
      <<: [*settings, *kafka, *neo4j]
      JOURNEY_POSTGRES_URL: *mastery-database
      JOURNEY_SECRET: ${JOURNEY_MASTERY_SECRET:?see docs/deploy/installation.md}

  notifications:
    <<: *service
    command: [run, notifications]
    environment:
      <<: [*settings, *kafka]
      JOURNEY_POSTGRES_URL: *notifications-database
      JOURNEY_SECRET: ${JOURNEY_NOTIFICATIONS_SECRET:?see docs/deploy/installation.md}
      JOURNEY_SMTP_URL: ${JOURNEY_SMTP_URL:-}
      JOURNEY_MAIL_FROM: ${JOURNEY_MAIL_FROM:-}
      JOURNEY_PUBLIC_URL: ${JOURNEY_PUBLIC_URL:-http://127.0.0.1:8000}

  review:
    <<: *service
    command: [run, review]
    environment:
      <<: [*settings, *kafka]
      JOURNEY_POSTGRES_URL: *review-database
      JOURNEY_SECRET: ${JOURNEY_REVIEW_SECRET:?see docs/deploy/installation.md}

  sync-retry:
    <<: *service
    command: [run, sync-retry]
    environment:
      <<: [*settings, *kafka, *neo4j]
      JOURNEY_POSTGRES_URL: *sync-retry-database

  web:
    <<: *service
    command: [run, web]
    environment:
      <<: *settings
      JOURNEY_PUBLIC_URL: ${JOURNEY_PUBLIC_URL:-http://127.0.0.1:8000}

  # For an operator's commands, such as `docker compose run --rm operator doctor`.
  operator:
    <<: *image
    profiles: [operator]
    volumes:
      - originals:/var/lib/journey/originals
      - vocabularies:/var/lib/journey/vocabularies
    environment:
      <<: [*settings, *databases, *neo4j]
      JOURNEY_URL: http://gateway:8000
      JOURNEY_PUBLIC_URL: ${JOURNEY_PUBLIC_URL:-http://127.0.0.1:8000}
      JOURNEY_ORIGINALS: /var/lib/journey/originals
      JOURNEY_VOCABULARY_FOLDER: /var/lib/journey/vocabularies
      JOURNEY_OPERATOR_SECRET: ${JOURNEY_OPERATOR_SECRET:?see docs/deploy/installation.md}
      JOURNEY_ACCOUNTS_SIGNING_SEED: ${JOURNEY_ACCOUNTS_SIGNING_SEED:?see docs/deploy/installation.md}
      JOURNEY_ACCOUNTS_SECRET_DIGESTS: ${JOURNEY_ACCOUNTS_SECRET_DIGESTS:?see docs/deploy/installation.md}
      JOURNEY_CURRICULUM_SECRET: ${JOURNEY_CURRICULUM_SECRET:?see docs/deploy/installation.md}
      JOURNEY_EXAMS_SECRET: ${JOURNEY_EXAMS_SECRET:?see docs/deploy/installation.md}
      JOURNEY_EXTRACT_SECRET: ${JOURNEY_EXTRACT_SECRET:?see docs/deploy/installation.md}
      JOURNEY_GENERATION_SECRET: ${JOURNEY_GENERATION_SECRET:?see docs/deploy/installation.md}
      JOURNEY_INSIGHTS_SECRET: ${JOURNEY_INSIGHTS_SECRET:?see docs/deploy/installation.md}
      JOURNEY_ITEM_BANK_SECRET: ${JOURNEY_ITEM_BANK_SECRET:?see docs/deploy/installation.md}
      JOURNEY_MASTERY_SECRET: ${JOURNEY_MASTERY_SECRET:?see docs/deploy/installation.md}
      JOURNEY_NOTIFICATIONS_SECRET: ${JOURNEY_NOTIFICATIONS_SECRET:?see docs/deploy/installation.md}
      JOURNEY_REVIEW_SECRET: ${JOURNEY_REVIEW_SECRET:?see docs/deploy/installation.md}

  # Its image has nothing to run a health check with. The NoMetrics alert stands in for one.
  collector:
    image: otel/opentelemetry-collector:0.135.0
    restart: unless-stopped
    command: [--config, /etc/journey/collector.yaml]
    volumes: ["./deploy/watching:/etc/journey:ro"]

  jaeger:
    image: jaegertracing/jaeger:2.10.0
    restart: unless-stopped
    command: [--config, /etc/journey/jaeger.yaml]
    ports: ["127.0.0.1:${JOURNEY_JAEGER_PORT:-16686}:16686"]
    volumes: ["./deploy/watching:/etc/journey:ro", "traces:/tmp"]
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:16686/"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    command: [--config.file=/etc/journey/prometheus.yaml, --storage.tsdb.path=/prometheus]
    volumes: ["./deploy/watching:/etc/journey:ro", "metrics:/prometheus"]
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:${JOURNEY_GRAFANA_PORT:-3000}:3000"]
    volumes: ["./deploy/watching/grafana:/etc/grafana/provisioning:ro", "grafana:/var/lib/grafana"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${JOURNEY_GRAFANA_PASSWORD:?see docs/deploy/installation.md}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/journey.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
