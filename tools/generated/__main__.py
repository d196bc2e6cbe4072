"""Rewrites the generated files, unless an event has changed in a way that breaks its readers."""

import argparse

from tools import ROOT
from tools.generated.files import BreakingChange, regenerate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--allow-breaking",
        action="store_true",
        help="store the new schemas all the same; only for events that were never released",
    )
    try:
        changed = regenerate(ROOT, parser.parse_args().allow_breaking)
    except BreakingChange as refusal:
        raise SystemExit(
            f"Nothing was written. Within a version, an event only gains optional fields.\n\n"
            f"{refusal}\n\n"
            "Keep the event as it was, and add its next version beside it. If it was never "
            "released, `make generated BREAKING=1` stores the change."
        ) from None
    print("\n".join(changed) or "The generated files are current.")


if __name__ == "__main__":
    main()
