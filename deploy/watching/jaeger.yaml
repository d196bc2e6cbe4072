receivers:
  otlp:
    protocols:
      http: {endpoint: "0.0.0.0:4318"}

extensions:
  jaeger_storage:
    backends:
      on_disk:
        badger:
          # The one folder that the image's user may write in.
          directories: {keys: /tmp/keys, values: /tmp/values}
          ephemeral: false
          ttl: {spans: 72h}
  jaeger_query:
    storage: {traces: on_disk}
    http: {endpoint: "0.0.0.0:16686"}

exporters:
  jaeger_storage_exporter: {trace_storage: on_disk}

service:
  extensions: [jaeger_storage, jaeger_query]
  pipelines:
    traces: {receivers: [otlp], exporters: [jaeger_storage_exporter]}
