"""Starts the command. It imports only built-in modules until Ctrl-C can be caught."""

import gc
import os
import sys


def start() -> None:
    try:
        gc.disable()  # What imports make is no garbage.
        from leaklint.cli import main

        gc.freeze()
        gc.enable()
        main(prog_name="leaklint")
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except SystemExit as ending:
        if sys.argv[1:2] == ["check"] and ending.code in (0, 1):
            # All is written and flushed, and Python would only go on to free objects one by one.
            os._exit(ending.code == 1)
        raise


if __name__ == "__main__":
    start()
