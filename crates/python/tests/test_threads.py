"""Threads, forks and Ctrl-C."""

import multiprocessing
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matgraph
import pytest
from numpy.testing import assert_array_equal


def test_any_number_of_threads_gives_the_same_bits(plane: Path) -> None:
    graph = matgraph.load(plane)
    matgraph.set_threads(1)
    expected = graph.grid(300, "albedo")
    matgraph.set_threads(5)
    with ThreadPoolExecutor(4) as pool:
        for colors in pool.map(lambda _: graph.grid(300, "albedo"), range(8)):
            assert_array_equal(colors, expected)
    matgraph.set_threads(None)


def test_the_gil_is_released(plane: Path) -> None:
    graph, order = matgraph.load(plane), []

    def work() -> None:
        for _ in range(20):
            graph.grid(1024, "height")
        order.append("sampled")

    # With no forced switches, this thread only runs again when the other lets go.
    interval, thread = sys.getswitchinterval(), threading.Thread(target=work)
    sys.setswitchinterval(1000)
    thread.start()
    order.append("ran meanwhile")
    thread.join()
    sys.setswitchinterval(interval)
    assert order == ["ran meanwhile", "sampled"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_sample(plane: Path) -> None:
    graph = matgraph.load(plane)
    expected = graph.image(300, "height")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(graph.image, (300, "height")).get(60), expected)


def test_a_signal_stops_a_bake(plane: Path) -> None:
    graph = matgraph.load(plane)
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    # To its end, this would take 17 billion samples.
    with pytest.raises(KeyboardInterrupt):
        graph.image(16384, "height", antialias=8)
    signal.signal(signal.SIGALRM, before)
