"""Runs the shell that comes with the package."""

import os
import subprocess
import sys

from ._child import shell


def main() -> None:
    command = [shell(), *sys.argv[1:]]
    if sys.platform == "win32":  # whose exec does not wait
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
