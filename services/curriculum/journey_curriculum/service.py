from pathlib import Path

from journey_curriculum import ilos
from journey_curriculum.frameworks import project_usmle_outline
from journey_curriculum.routes import routes
from journey_runtime.service import Service

service = Service(
    "curriculum",
    migrations=Path(__file__).parent / "migrations",
    routes=[routes, ilos.routes],
    tasks=[project_usmle_outline],
)
