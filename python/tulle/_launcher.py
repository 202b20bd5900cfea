"""Starts tulle-batch, which is installed even where the extra that it needs is not."""

import sys


def main() -> int:
    try:
        from .batch import _command
    except ModuleNotFoundError as failure:
        print(f"tulle-batch: {failure}", file=sys.stderr)
        return 1
    return _command.main()
