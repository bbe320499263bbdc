"""Work on other threads ends when it is told to, and its failures reach the caller."""

import _thread
import threading

import pytest

from tabiya.support.background import BackgroundJob, work_through


def job_until_stopped():
    stopped = threading.Event()
    return BackgroundJob(lambda: stopped.wait(60), stopped.set)


def test_a_job_is_stopped_by_the_clock_or_by_an_event():
    cancel = threading.Event()
    cancel.set()
    assert job_until_stopped().finish(seconds=0.01) is True
    assert job_until_stopped().finish(cancel=cancel) is True


def test_ctrl_c_returns_only_once_the_work_has_ended():
    job = job_until_stopped()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        job.finish()
    assert job.done


def test_a_failure_is_raised_in_the_caller():
    with pytest.raises(ZeroDivisionError):
        BackgroundJob(lambda: 1 / 0).result()


def test_results_come_as_they_end_or_in_order():
    for in_order, expected in ((False, [2, 1]), (True, [1, 2])):
        second_is_over, results = threading.Event(), []

        def work(item, _, in_order=in_order, over=second_is_over):
            if item == 1:
                over.wait(60)
            elif in_order:
                over.set()
            return item

        def keep(_, result, results=results, over=second_is_over):
            results.append(result)
            over.set()

        work_through([1, 2], work, 2, keep, in_order=in_order)
        assert results == expected


def test_one_failure_cancels_the_other_items():
    cancelled = []

    def work(item, cancel):
        return 1 / 0 if item == "bad" else cancelled.append(cancel.wait(60))

    with pytest.raises(ZeroDivisionError):
        work_through(["slow", "bad"], work, 2, print)
    assert cancelled == [True]
