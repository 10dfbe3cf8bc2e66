"""How many cores there are to work on."""

import os


def cores() -> int:
    """Those that this process may use, which `taskset` or a container may make fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
