"""What every service stands on: settings, Postgres, Kafka, jobs, HTTP, tokens and telemetry."""
