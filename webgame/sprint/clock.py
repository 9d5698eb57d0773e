"""The server's time, which alone decides when a sprint is over."""

import time


def now() -> int:
    """Milliseconds since 1970. Workers share no other clock, and it outlasts a restart."""
    return time.time_ns() // 1_000_000
