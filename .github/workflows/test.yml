name: Lint and tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # Debian has the headless Chromium that .ci/run installs. Ubuntu has it only as a snap.
    container:
      image: debian:bookworm
      # Something must reap the processes that the tests kill.
      options: --init --shm-size 1g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/journey-os
          key: downloads-${{ hashFiles('libs/journey_stack/**', 'requirements/runtime.txt') }}
      - run: .ci/run
      - run: make test-installs
