"""Puts the control path ahead of other programs, so that a recorder or a viewer cannot crowd it out."""

import contextlib
import os

REAL_TIME_PRIORITY = 40  # below the kernel's interrupt threads
NICENESS = -10


def hurry(real_time: bool) -> bool:
    """Call it before any thread starts, as each keeps its own. Returns whether this user may."""
    with contextlib.suppress(PermissionError):
        if real_time:
            os.sched_setscheduler(0, os.SCHED_RR, os.sched_param(REAL_TIME_PRIORITY))
        else:
            os.setpriority(os.PRIO_PROCESS, 0, NICENESS)
        return True
    return False
