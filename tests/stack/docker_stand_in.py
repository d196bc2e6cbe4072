"""Plays the `docker` command, with files for containers and volumes. It runs no image."""

import json
import os
import sys
from pathlib import Path


def main(state, verb, *arguments):
    def option(name):
        prefix = f"--{name}="
        return [word.removeprefix(prefix) for word in arguments if word.startswith(prefix)]

    if (state / "engine-is-off").exists():
        sys.exit("Cannot connect to the Docker daemon")
    last = arguments[-1]
    if verb == "version":
        print("linux")
    elif verb == "run":
        container = state / "containers" / option("name")[0]
        if container.exists():
            sys.exit("Conflict. The container name is already in use")
        environment = {key: os.environ[key] for key in option("env")}
        running = not (state / "images-crash").exists()
        container.write_text(json.dumps({"argv": arguments, "env": environment, "up": running}))
        (state / "volumes" / option("volume")[0].partition(":")[0]).touch()
    elif verb == "ps":
        container = state / "containers" / option("filter")[0].removeprefix("name=")
        if container.exists() and ("--all" in arguments or json.loads(container.read_text())["up"]):
            print("0123456789ab")
    elif verb == "stats":
        print("1.5GiB / 7.6GiB")
    elif verb == "logs":
        print("last words of", last)
    elif verb == "rm":
        (state / "containers" / last).unlink()
    elif verb == "volume":
        (state / "volumes" / last).unlink()
    elif verb == "pull" and (state / "no-registry").exists():
        sys.exit("pull access denied")
    elif verb not in ("images", "pull", "stop"):
        sys.exit(f"unknown command: docker {verb}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
