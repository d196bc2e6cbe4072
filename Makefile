# Every path is relative, so the checkout's own path may hold spaces.
BIN := .venv/bin

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help demo down test check lint test-live test-managed test-installs chaos fuzz live-keys eval eval-live claude-key bench \
	generated release lock compose install install-runtime service

help:
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile
	@echo
	@echo "  PYTHON=/path/to/python chooses the Python that .venv is made from."

demo: install-runtime ## Go from a lecture to a question and a standard. FILES="a.pptx b.pdf" uses yours
	@$(BIN)/journey demo $(FILES)

down: install-runtime ## Stop what the demo left running. The data stays
	@$(BIN)/journey down

test: lint ## Lint, then run every test. The tests start and stop their own stack
	$(BIN)/pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder

check: lint ## Lint, then run the tests that need no stack
	$(BIN)/pytest -m "not stack and not live and not managed and not installs"

lint: install ## Check style, types and the order of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

test-live: live-keys install ## Run the path with real Claude and Voyage keys. This costs money
	$(BIN)/pytest -m live tests/system

test-managed: install ## Run the Helm chart's settings on stores with TLS, ACLs and no superuser
	$(BIN)/pytest -m managed tests/deploy

test-installs: install ## Install each service alone, and run mastery from its own environment
	$(BIN)/pytest -m installs tests/packaging

chaos: install ## Kill, pause and restart under load, and check that nothing is lost. SEEDS="1 2" FAULTS=10 DRILLS=none
	@$(BIN)/python -m tests.chaos $(if $(SEEDS),--seeds $(SEEDS)) $(if $(FAULTS),--faults $(FAULTS)) \
		$(if $(DRILLS),--drills $(DRILLS))

fuzz: install ## Give each parser damaged files, and each route input past its limits
	@$(BIN)/python -m tests.fuzzing

live-keys:
	@test -n "$$JOURNEY_ANTHROPIC_API_KEY" && test -n "$$JOURNEY_VOYAGE_API_KEY" || { \
		echo "Set both JOURNEY_ANTHROPIC_API_KEY and JOURNEY_VOYAGE_API_KEY:" \
			"make test-live calls the real services, which charge for it." >&2; \
		exit 2; }

eval: install ## Measure quality on real teaching files. PARTS="search" picks some
	@$(BIN)/python -m tests.evaluation $(PARTS)

eval-live: claude-key install ## Measure an item's time, cost and scores with Claude. This costs money
	@$(BIN)/python -m tests.evaluation.live $(FILES)

claude-key:
	@test -n "$$JOURNEY_ANTHROPIC_API_KEY" || { \
		echo "Set JOURNEY_ANTHROPIC_API_KEY: make eval-live calls Claude, which charges for it." >&2; \
		exit 2; }

bench: install ## Measure throughput and latency, each beside its floor. It takes PARTS too
	@$(BIN)/python -m tests.benchmarks $(PARTS)

generated: install ## Rewrite the schemas and reference pages. BREAKING=1 lets an unreleased event break
	@$(BIN)/python -m tools.generated $(if $(filter 1,$(BREAKING)),--allow-breaking)

release: install ## Record this version's events, routes and database, which later code must still read
	@$(BIN)/python -m tests.releases

# It does not depend on install, which would install the pins that are about to be replaced.
lock: ## Pin pyproject.toml's dependencies in requirements/. UPGRADE=1 takes the newest
	@sh tools/python.sh -m tools.lock $(if $(filter 1,$(UPGRADE)),--upgrade)

compose: .env ## Run every service in a container of its own, with Docker Compose
	docker compose up --build

# Never rewritten: the stores keep the passwords that they first started with.
.env:
	@sh tools/python.sh -m tools.install runtime
	@umask 077 && rm -f .env.new && $(BIN)/journey secrets > .env.new && mv .env.new .env
	@echo "Wrote new secrets to .env"

install: ## Install Journey OS and the development tools into .venv
	@sh tools/python.sh -m tools.install dev

service: export NAME := $(NAME)
service: export INTO := $(INTO)
service: ## Install one service alone, with its own dependencies. NAME=mastery INTO=folder
	@sh tools/python.sh -m tools.service "$$NAME" "$$INTO"

install-runtime:
	@sh tools/python.sh -m tools.install runtime
