{{/* A variable's name, the Secret, its key, and whether the key may be missing. */}}
{{- define "journey.fromSecret" }}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: {name: {{ index . 1 }}, key: {{ index . 2 }}, optional: {{ index . 3 }}}
{{- end }}

{{/* Variables by name. Empty ones are left out. */}}
{{- define "journey.plain" }}
{{- range $name, $value := . }}
{{- if ne (toString $value) "" }}
- name: {{ $name }}
  value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
{{- end }}
{{- end }}
{{- end }}

{{/* The root, a service, what it is given, and how its variables begin. */}}
{{- define "journey.ownEnv" }}
{{- $root := index . 0 }}{{ $name := index . 1 }}{{ $needs := index . 2 }}{{ $start := index . 3 }}
{{- $generated := $root.Values.secrets.generated }}
{{- $key := printf "JOURNEY_%s_" ($name | upper | replace "-" "_") }}
{{- if has "postgres" $needs }}
  {{- $db := $root.Values.postgres }}
  {{- $password := print $key "POSTGRES_PASSWORD" }}
  {{- $role := printf "%s_%s" $db.database ($name | replace "-" "_") }}
  {{- $host := required "Set postgres.host." $db.host }}
  {{- $trusted := $root.Values.trust.configMap | empty | ternary "/etc/ssl/certs/ca-certificates.crt" "/etc/journey/ca.crt" }}
  {{- $url := printf "postgresql://%s:$(%s)@%s:%d/%s?sslmode=%s" $role $password $host (int $db.port) $db.database $db.sslMode }}
  {{- if hasPrefix "verify" $db.sslMode }}{{ $url = print $url "&sslrootcert=" $trusted }}{{ end }}
  {{- include "journey.fromSecret" (list $password $generated $password false) }}
  {{- include "journey.plain" (dict (print $start "POSTGRES_URL") $url) }}
{{- end }}
{{- if has "secret" $needs }}
  {{- include "journey.fromSecret" (list (print $start "SECRET") $generated (print $key "SECRET") false) }}
{{- end }}
{{- if has "signing" $needs }}
  {{- range list "SIGNING_SEED" "SECRET_DIGESTS" }}
    {{- include "journey.fromSecret" (list (print $start .) $generated (print $key .) false) }}
  {{- end }}
{{- end }}
{{- end }}

{{/* The root, who signs in to Kafka, and what it is given. */}}
{{- define "journey.sharedEnv" }}
{{- $values := (index . 0).Values }}{{ $name := index . 1 }}{{ $needs := index . 2 }}
{{- $stores := $values.secrets.stores }}
{{- $plain := dict "JOURNEY_OTLP_ENDPOINT" $values.otlpEndpoint }}
{{- $optional := dict
      "claude" (list "JOURNEY_ANTHROPIC_API_KEY")
      "voyage" (list "JOURNEY_VOYAGE_API_KEY")
      "umls" (list "JOURNEY_UMLS_API_KEY")
      "mail" (list "JOURNEY_SMTP_URL" "JOURNEY_MAIL_FROM")
      "originals" (list "AWS_ACCESS_KEY_ID" "AWS_SECRET_ACCESS_KEY") }}
{{- range $needs }}
  {{- range get $optional . | default list }}{{ include "journey.fromSecret" (list . $stores . true) }}{{ end }}
{{- end }}
{{- if has "admin" $needs }}
  {{- include "journey.fromSecret" (list "JOURNEY_POSTGRES_ADMIN_URL" $stores "JOURNEY_POSTGRES_ADMIN_URL" false) }}
{{- end }}
{{- if has "kafka" $needs }}
  {{- with $values.kafka }}
    {{- $own := printf "JOURNEY_%s_KAFKA_PASSWORD" ($name | upper | replace "-" "_") }}
    {{- include "journey.fromSecret" (list "JOURNEY_KAFKA_PASSWORD" $stores (empty .sharedUser | ternary $own "JOURNEY_KAFKA_PASSWORD") false) }}
    {{- $_ := mergeOverwrite $plain (dict
          "JOURNEY_KAFKA_SERVERS" (required "Set kafka.servers." .servers)
          "JOURNEY_KAFKA_USER" (.sharedUser | default (print "journey-" $name))
          "JOURNEY_KAFKA_MECHANISM" .mechanism
          "JOURNEY_KAFKA_TLS" (toString .tls)
          "JOURNEY_KAFKA_PREFIX" .prefix
          "JOURNEY_KAFKA_PARTITIONS" .partitions
          "JOURNEY_KAFKA_REPLICAS" .replicas
          "JOURNEY_KAFKA_RETENTION_DAYS" .retentionDays) }}
  {{- end }}
{{- end }}
{{- if has "neo4j" $needs }}
  {{- include "journey.fromSecret" (list "JOURNEY_NEO4J_PASSWORD" $stores "JOURNEY_NEO4J_PASSWORD" false) }}
  {{- $_ := mergeOverwrite $plain (dict
        "JOURNEY_NEO4J_URL" (required "Set neo4j.url." $values.neo4j.url)
        "JOURNEY_NEO4J_USER" $values.neo4j.user
        "JOURNEY_NEO4J_DATABASE" $values.neo4j.database) }}
{{- end }}
{{- if has "originals" $needs }}
  {{- with $values.originals }}
    {{- $place := empty .claim | ternary .s3 "/var/lib/journey/originals" }}
    {{- $_ := mergeOverwrite $plain .env (dict "JOURNEY_ORIGINALS" (required "Set originals.s3 or originals.claim." $place)) }}
  {{- end }}
{{- end }}
{{- if and (has "vocabularies" $needs) $values.vocabularies.claim }}
  {{- $_ := set $plain "JOURNEY_VOCABULARY_FOLDER" "/var/lib/journey/vocabularies" }}
{{- end }}
{{- if and (has "withdrawals" $needs) $values.withdrawals.claim }}
  {{- $_ := set $plain "JOURNEY_WITHDRAWALS" "/var/lib/journey/withdrawals" }}
{{- end }}
{{- if has "publicUrl" $needs }}
  {{- $_ := set $plain "JOURNEY_PUBLIC_URL" (required "Set publicUrl." $values.publicUrl) }}
{{- end }}
{{- if $values.trust.configMap }}{{ $_ := set $plain "SSL_CERT_FILE" "/etc/journey/ca.crt" }}{{ end }}
{{- include "journey.plain" $plain }}
{{- end }}
