apiVersion: 1
providers:
  - name: Journey OS
    options: {path: /etc/grafana/provisioning/dashboards}
