"""Collect each page, and each bvlib module with examples, as one test. Require seeds of all."""

import gc
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

from scripts import ROOT
from scripts.generate.seeds import seeds_required
from scripts.tools import snippets


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    is_page = file_path.suffix == ".md"
    is_module = file_path.suffix == ".py" and file_path.is_relative_to(ROOT / "bvlib")
    if (is_page or is_module) and any(
        m in file_path.read_bytes() for m in (b"```", b"~~~", b">>>")
    ):
        return SnippetFile.from_parent(parent, path=file_path)
    return None


def pytest_collection_finish(session: pytest.Session) -> None:
    # Under pytest-xdist every core already has a worker. By now the tests have loaded BLAS.
    if hasattr(session.config, "workerinput"):
        threadpool_limits(1)
    gc.set_threshold(50_000)  # fits make many short-lived objects


@pytest.fixture(autouse=True)
def _seeded(request: pytest.FixtureRequest) -> Iterator[None]:
    with nullcontext() if request.node.get_closest_marker("unseeded") else seeds_required():
        yield


class SnippetFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        # One item, so that no selection or distribution of tests can split a page.
        yield Snippets.from_parent(self, name="snippets")


class Snippets(pytest.Item):
    def runtest(self) -> None:
        try:
            snippets.check(self.path)
        except snippets.SnippetError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid
