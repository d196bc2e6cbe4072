name: The image and the demo

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  demo:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - name: Build the image
        run: docker build --file deploy/Dockerfile --tag journey-os .
      - name: Build one service's image
        run: |
          docker build --file deploy/Dockerfile --build-arg NAME=mastery --tag journey-os-mastery .
          docker run --rm journey-os-mastery mastery --help
      - name: Start every service
        run: |
          (umask 077 && docker run --rm journey-os secrets > .env)
          docker compose up --detach --wait --wait-timeout 600
      - name: Go from a lecture to a question and a standard
        run: docker compose run --rm -T operator demo --deployed
      - name: Check the installation
        run: |
          docker compose run --rm -T operator graph verify --wait 60
          docker compose run --rm -T operator doctor
          docker compose run --rm -T operator backup - > backup.zip
          unzip -tq backup.zip
      - name: Check that traces and metrics arrive
        run: |
          curl --fail --silent http://127.0.0.1:16686/api/services | grep graph-writer
          docker compose exec -T prometheus promtool query instant http://127.0.0.1:9090 journey_ready | grep journey/ingest
      - name: Show the logs
        if: failure()
        run: docker compose logs --tail 200
