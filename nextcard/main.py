"""The entry point: what is set once for the whole process."""

import gc
import os
import signal
import sys
from contextlib import suppress


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads are never used, and are slow to start
    gc.set_threshold(200_000)  # imports and the general engine make many objects, and little garbage
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that unfinished files are removed
    sys.set_int_max_str_digits(0)
    try:
        from nextcard.output import prepare_streams
        from nextcard.running import run

        prepare_streams()
        status = run(sys.argv[1:])
        with suppress(OSError):
            sys.stdout.flush()
    except KeyboardInterrupt:  # while importing, or a second one
        status = 130
    except Exception:  # a fault of ours: Python's own status, 1, would read as a mismatch
        sys.excepthook(*sys.exc_info())
        status = 70
    os._exit(status)  # an orderly exit would wait for a thread that is compiling, and free gigabytes first
