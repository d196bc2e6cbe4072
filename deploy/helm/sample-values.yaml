# Sample addresses. Copy this file, and put in your own.
image: {repository: registry.example/journey-os}
publicUrl: https://journey.school.example
postgres: {host: postgres.example}
kafka: {servers: "kafka-1.example:9096,kafka-2.example:9096"}
neo4j: {url: "neo4j+s://graph.example"}
originals: {s3: "s3://journey-originals/files", env: {AWS_REGION: us-east-1}}
otlpEndpoint: http://collector.watching:4318
ingress: {enabled: true, tlsSecret: journey-tls}
services:
  gateway: {replicas: 2}
  exams: {replicas: 2}
  extract: {maxReplicas: 4}
