from pathlib import Path

from journey_claude.paid import claude_if_keyed
from journey_generation.handlers import on_progress_reported, republish
from journey_generation.routes import routes
from journey_generation.settings import GenerationSettings
from journey_generation.workflow import advance_run
from journey_runtime.service import Service
from journey_terminology.shared import open_vocabulary
from journey_terminology.starter import starter_vocabulary

service = Service(
    "generation",
    migrations=Path(__file__).parent / "migrations",
    settings=GenerationSettings,
    resources=[open_vocabulary, claude_if_keyed],
    consumes=[on_progress_reported],
    jobs=[advance_run],
    routes=[routes],
    calls=["extract"],
    republish=republish,
    download=starter_vocabulary,
)
