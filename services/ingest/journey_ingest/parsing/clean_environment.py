"""Only the fork server imports this, and before all else, so that no parser holds a secret.

The server inherits the service's environment. It starts itself again without it, and in silence,
since the libraries' warnings may quote a user's file.
"""

import os
import sys

_NEEDED = ("PATH", "PYTHON", "LANG", "LC_", "LD_", "DYLD_", "HOME", "TMPDIR", "TESSDATA_")
_MARK = "IS_CLEAN_PARSER"

if _MARK not in os.environ:
    needed = {name: value for name, value in os.environ.items() if name.startswith(_NEEDED)}
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    # -P keeps modules in the working folder from shadowing real ones.
    os.execve(sys.executable, [sys.executable, "-P", *sys.orig_argv[1:]], needed | {_MARK: "1"})
