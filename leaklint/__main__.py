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
        # A check has flushed all that it wrote, and Python would only go on to free its objects.
        # Only a pool of processes leaves work for the clean-up.
        is_done = sys.argv[1:2] == ["check"] and "multiprocessing" not in sys.modules
        if is_done and ending.code in (0, 1):
            os._exit(ending.code == 1)
        raise


if __name__ == "__main__":
    start()
