# docs/deploy/runbook.md has an entry for each, under its name.
groups:
  - name: journey
    rules:
      - alert: NoMetrics
        expr: absent(journey_ready)
        for: 5m
        labels: {severity: page}
        annotations:
          summary: No service reports, so no other alert can fire.
      - alert: ServiceDown
        expr: max by (job) (max_over_time(journey_ready[1d])) unless on (job) (journey_ready == 1)
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.job }} has no replica that is ready."
      - alert: RequestsFailing
        expr: >-
          sum by (job) (rate(http_server_request_duration_seconds_count{http_response_status_code=~"5.."}[5m]))
          / sum by (job) (rate(http_server_request_duration_seconds_count[5m])) > 0.05
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.job }} fails {{ $value | humanizePercentage }} of its requests."
      - alert: OutboxStuck
        expr: max by (job) (journey_outbox_age_seconds) > 60
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.job }} can't hand its events to Kafka."
      - alert: ConsumerStuck
        expr: >-
          sum by (job) (journey_consumer_lag) > 0 unless
          sum by (job) (rate(messaging_client_consumed_messages_total[5m])) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.job }} has events to read, and reads none."
      - alert: ConsumerBehind
        expr: sum by (job, lane) (journey_consumer_lag) > 10000
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.job }} is {{ $value }} events behind in its {{ $labels.lane }} lane."
      - alert: JobsBehind
        expr: max by (job) (journey_jobs_age_seconds) > 900
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "A job of {{ $labels.job }} has been due for {{ $value | humanizeDuration }}."
      - alert: JobsWaiting
        expr: max by (job) (journey_jobs{state="waiting"}) > 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "Jobs of {{ $labels.job }} wait for a store, a provider or a budget."
      - alert: GraphBehind
        expr: max by (job) (journey_graph_pending_age_seconds) > 240
        for: 1m
        labels: {severity: ticket}
        annotations:
          summary: "The graph is {{ $value | humanizeDuration }} behind {{ $labels.job }}."
      - alert: GraphSyncFailed
        expr: max by (job) (journey_graph_unsynced{state="failed"}) > 0
        labels: {severity: ticket}
        annotations:
          summary: "The graph has failed to take {{ $value }} changes of {{ $labels.job }}."
      - alert: DeadLetters
        expr: max(journey_dead_letters_kept) > 0
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value }} events could not be handled."
      - alert: SpendingFast
        expr: sum(increase(journey_cost_total[1h])) > 50
        labels: {severity: ticket}
        annotations:
          summary: "Models have cost ${{ $value | humanize }} in an hour."
