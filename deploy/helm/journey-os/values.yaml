# docs/deploy/installation.md goes through these.
image:
  # Required: where you have pushed deploy/Dockerfile's image.
  repository: ""
  # By default, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The names of two Secrets that exist already. Each pod gets only the keys that it needs.
secrets:
  # From `journey secrets --kubernetes journey`.
  generated: journey
  # What the stores and providers have given you.
  stores: journey-stores

# Required: the gateway's address as people reach it.
publicUrl: ""

postgres:
  # Required.
  host: ""
  port: 5432
  database: journey
  sslMode: verify-full

kafka:
  # Required, as HOST:PORT,HOST:PORT.
  servers: ""
  tls: true
  mechanism: SCRAM-SHA-512
  # With a name here, all share that user. Without one, each service signs in as journey-NAME.
  sharedUser: ""
  prefix: ""
  partitions: 6
  replicas: 3
  retentionDays: 7

neo4j:
  # Required by the services that use the graph, such as neo4j+s://graph.example.
  url: ""
  user: neo4j
  database: neo4j

# ingest needs one of these two. With several replicas, a claim must be ReadWriteMany.
originals:
  # Such as s3://bucket/prefix.
  s3: ""
  claim: ""
  # AWS_REGION, AWS_ENDPOINT and the like.
  env: {}

# A claim for the vocabularies that you load into lod-enricher.
vocabularies:
  claim: ""

# A claim on which accounts records erasures and withdrawn rights, so that a restore repeats them.
# With several replicas it must be ReadWriteMany.
withdrawals:
  claim: ""

# A ConfigMap whose ca.crt takes the place of the system's certificates. Put the public ones in too.
trust:
  configMap: ""

# An OpenTelemetry collector's OTLP/HTTP address.
otlpEndpoint: ""

# The addresses of services that another release runs, by name.
elsewhere: {}

# What each service has unless it says otherwise.
defaults:
  enabled: true
  replicas: 1
  # Above `replicas`, it scales by processor use up to this many.
  maxReplicas: 0
  resources:
    requests: {cpu: 50m, memory: 200Mi}
    limits: {memory: 1Gi}
  # Any setting of docs/reference/settings.md that is no secret.
  env: {}
  # An image that holds this service alone, in place of image.repository. It has the same tag.
  repository: ""
  # One that you have made, as for an IAM role on S3.
  serviceAccountName: ""
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

services:
  accounts: {}
  curriculum: {}
  embed:
    resources: {requests: {cpu: 250m, memory: 400Mi}, limits: {memory: 2Gi}}
  exams: {}
  extract:
    resources: {requests: {cpu: 250m, memory: 400Mi}, limits: {memory: 2Gi}}
  gateway:
    # The ingress.
    env: {JOURNEY_PROXIES: "1"}
  generation: {}
  graph-writer: {}
  hetionet-importer: {}
  ingest:
    # Three parsers and three renderers of up to 2 GB each. The disk holds the pictures of slides.
    resources: {requests: {cpu: 250m, memory: 1Gi, ephemeral-storage: 3Gi}, limits: {memory: 13Gi}}
  insights:
    resources: {requests: {memory: 500Mi}, limits: {memory: 4Gi}}
  item-bank: {}
  lod-enricher: {}
  mastery:
    resources: {requests: {cpu: 250m}, limits: {memory: 3Gi}}
  notifications: {}
  review: {}
  sync-retry: {}
  web: {}

# Runs before each install and upgrade.
migrate:
  enabled: true

# A pod with every setting, for doctor, backup, restore and the like. Scale it up to use it.
operator:
  enabled: true
  replicas: 0
  resources: {limits: {memory: 2Gi}}

networkPolicy:
  enabled: true
  # Who may reach the gateway, as a NetworkPolicy's `from`. Empty lets anyone.
  gatewayFrom: []
  # Who may reach the other services, beside this release's pods.
  servicesFrom: []

ingress:
  enabled: false
  className: ""
  tlsSecret: ""
  # Uploads are large and streams are long, so lift the controller's limits here.
  annotations: {}
