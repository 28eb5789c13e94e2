"""GridSight: with no arguments the window, otherwise the command line."""

import gc
import os
import sys


def main() -> int:
    # The matrices here are small. On a busy PC, BLAS's own threads made the line-loss fit ten times slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # At the usual 700, the collector walks the libraries over and over while they are imported.
    gc.set_threshold(20_000)
    from core.logs import start_logging
    from core.startup import prepare_windows

    start_logging()
    prepare_windows()
    if len(sys.argv) > 1:
        from core.cli.commands import run_command
        from gui.selftest import selftest_command

        return run_command(sys.argv[1:], selftest_command)
    from gui.app import run_window

    return run_window()


if __name__ == "__main__":
    sys.exit(main())
