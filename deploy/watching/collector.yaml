receivers:
  otlp:
    protocols:
      http: {endpoint: "0.0.0.0:4318"}

processors:
  memory_limiter: {check_interval: 1s, limit_mib: 400}
  batch: {}

exporters:
  otlphttp/jaeger: {endpoint: "http://jaeger:4318"}
  prometheus:
    endpoint: "0.0.0.0:8889"
    # Three missed reports. After that a replica's last figures must not stand in for it.
    metric_expiration: 100s

service:
  pipelines:
    traces: {receivers: [otlp], processors: [memory_limiter, batch], exporters: [otlphttp/jaeger]}
    metrics: {receivers: [otlp], processors: [memory_limiter, batch], exporters: [prometheus]}
