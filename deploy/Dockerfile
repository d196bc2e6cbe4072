# One image for every service. Build it from the checkout's root:
#   docker build --file deploy/Dockerfile --tag journey-os .
ARG PYTHON_IMAGE=python:3.11-slim-bookworm

FROM ${PYTHON_IMAGE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PATH=/opt/journey/venv/bin:$PATH
WORKDIR /source
# The pins come first, so that a change of code leaves their layer alone.
COPY requirements/runtime.txt requirements/
RUN python -m venv /opt/journey/venv \
    && /opt/journey/venv/bin/python -m pip install --no-deps --requirement requirements/runtime.txt
COPY pyproject.toml README.md ./
COPY contracts contracts
COPY libs libs
COPY services services
RUN python -m pip install --no-deps .
# The services then start with no network. The vocabulary's source is not needed once compiled.
RUN JOURNEY_CACHE=/opt/journey/cache journey download \
    && rm /opt/journey/cache/vocabulary/*.whl \
    && chmod -R a+rX /opt/journey/cache

FROM ${PYTHON_IMAGE}
# Ingest reads scans with Tesseract.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-eng \
    && rm -rf /var/lib/apt/lists/*
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --create-home journey \
    && install -d -o journey -g journey /var/lib/journey/originals /var/lib/journey/vocabularies \
        /var/lib/journey/withdrawals
COPY --from=build /opt/journey /opt/journey
ENV PATH=/opt/journey/venv/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    JOURNEY_CACHE=/opt/journey/cache \
    JOURNEY_LISTEN=0.0.0.0:8000
# By number, so that an orchestrator can tell that it is not root.
USER 10001
WORKDIR /home/journey
EXPOSE 8000
ENTRYPOINT ["journey"]
CMD ["--help"]
