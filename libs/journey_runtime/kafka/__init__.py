"""Talking to Kafka: the client, the CloudEvents envelope, offsets and dead letters."""
