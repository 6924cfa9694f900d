"""The `chesskit` command, which is also `python -m chesskit`."""

import glob
import signal
import sys

from chesskit._native import run_command


def main() -> int:
    """Run the command line, and return its exit status."""
    # Python's handler only sets a flag, which nobody would read before the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = sys.argv[1:]
    if sys.platform == "win32":
        # Its shells leave `*.pgn` to the program.
        arguments = [name for word in arguments for name in sorted(glob.glob(word)) or [word]]
    return run_command(["chesskit", *arguments])


if __name__ == "__main__":
    sys.exit(main())
