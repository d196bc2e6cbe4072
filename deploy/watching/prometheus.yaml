global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: collector
    # The collector names each service's series job="journey/NAME".
    honor_labels: true
    static_configs:
      - targets: ["collector:8889"]
