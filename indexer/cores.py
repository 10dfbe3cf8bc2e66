"""Working on several cores."""

import multiprocessing
import os
import threading


def cores() -> int:
    """Those that this process may use, which `taskset` or a container may make fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def end_with_parent() -> None:
    """Called in a pool's worker, which would otherwise wait for ever once its parent is killed."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
