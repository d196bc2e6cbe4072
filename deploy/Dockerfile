# Build it from the checkout's root, with every service or with one:
#   docker build --file deploy/Dockerfile --tag journey-os .
#   docker build --file deploy/Dockerfile --build-arg NAME=mastery --tag journey-os-mastery .
ARG PYTHON_IMAGE=python:3.11-slim-bookworm

FROM ${PYTHON_IMAGE} AS build
ARG NAME
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PATH=/opt/journey/venv/bin:$PATH
WORKDIR /source
# The pins come first, so that a change of code leaves their layer alone.
COPY requirements/runtime.txt requirements/
RUN if [ -z "$NAME" ]; then \
        python -m venv /opt/journey/venv \
        && /opt/journey/venv/bin/pip install --no-deps --requirement requirements/runtime.txt; \
    fi
COPY pyproject.toml README.md ./
COPY contracts contracts
COPY libs libs
COPY services services
COPY tools tools
RUN if [ -z "$NAME" ]; then python -m pip install --no-deps .; \
    else python -m tools.service "$NAME" /opt/journey/venv; fi
# The services then start with no network. The vocabulary's source is not needed once compiled.
RUN mkdir /opt/journey/cache \
    && JOURNEY_CACHE=/opt/journey/cache journey download \
    && rm -f /opt/journey/cache/vocabulary/*.whl \
    && chmod -R a+rX /opt/journey/cache

FROM ${PYTHON_IMAGE}
ARG NAME
# Ingest reads scans with Tesseract, and draws slides with LibreOffice. The fonts have the widths of
# Arial, Times New Roman, Calibri and Cambria, so that lines break where they do in PowerPoint.
RUN if [ "${NAME:-ingest}" = ingest ]; then \
        apt-get update \
        && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-eng \
            libreoffice-impress fonts-liberation fonts-crosextra-carlito fonts-crosextra-caladea \
        && rm -rf /var/lib/apt/lists/*; \
    fi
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
