#!/bin/sh
# Runs Python 3.11 or later with the given arguments: $PYTHON, else .venv's, else one on the PATH.

suits() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1
}

if [ -n "${PYTHON:-}" ]; then
    suits "$PYTHON" && exec "$PYTHON" "$@"
    echo "PYTHON is $PYTHON, which is not Python 3.11 or later." >&2
    exit 2
fi

# Known versions come before plain python3, which may be too new for some pinned wheels.
for python in .venv/bin/python python3.14 python3.13 python3.12 python3.11 python3 python; do
    suits "$python" && exec "$python" "$@"
done

echo "Journey OS needs Python 3.11 or later. Install it, or name it: make PYTHON=/path/to/python" >&2
exit 2
