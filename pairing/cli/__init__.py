"""The `pairing` command."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence

import pairing
from pairing.cli import curves, symbolic, tables
from pairing.cli.arguments import Parser

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. A user's mistake prints one line on standard error and gives 2."""
    parser = Parser(prog="pairing", description="Learn, cost and check cryptographic pairings.")
    parser.add_argument("--version", action="version", version=pairing.__version__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (curves, tables, symbolic):
        module.register(commands)
    if isinstance(sys.stdout, io.TextIOWrapper):  # ξ and ² must not be fatal on an ASCII terminal
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = parser.parse_args(argv)
        arguments.run(arguments)
        sys.stdout.flush()
    except (ValueError, pairing.BackendUnavailableError) as error:
        print(f"pairing: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
