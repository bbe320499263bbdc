import os

import pytest

from tabiya.support.processors import processor_count


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="this system has no affinity")
def test_affinity_limits_the_processors():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert processor_count() == 1
    finally:
        os.sched_setaffinity(0, allowed)
