"""What a reader takes away from the site. `make check-reader` goes on to run it all."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import urljoin

import nbformat
from bs4 import BeautifulSoup

from scripts.pages.install import wheel


def test_the_wheel_says_that_it_is_typed(site):
    with zipfile.ZipFile(site / "downloads" / wheel()) as archive:
        assert "bvlib/py.typed" in archive.namelist()


def test_every_chapter_guide_and_lab_offers_a_valid_notebook(site):
    pages = [p for part in ("chapters", "guides", "labs") for p in site.glob(f"{part}/*/")]
    assert len(pages) > 20
    for page in pages:
        notebook = nbformat.read(page / f"{page.name}.ipynb", as_version=4)
        nbformat.validate(notebook)
        assert "%pip install" in notebook.cells[0].source, page
        images = {
            kind for c in notebook.cells for kind in re.findall(r"data:image/(\w+)", c.source)
        }
        assert images <= {"png"}, page  # all that Colab shows
        solutions = (page / "index.html").read_text("utf-8").count('<details class="solution"')
        assert sum(c.source.startswith("<details>") for c in notebook.cells) == solutions, page


def test_every_listing_is_short_and_defines_all_that_it_uses(site, tmp_path):
    for page in site.rglob("index.html"):
        boxes = page.read_text("utf-8").split('<details class="source">')[1:]
        for box in (BeautifulSoup(box.partition("</details>")[0], "html.parser") for box in boxes):
            assert "scripts." not in box.pre.text
            assert len(box.pre.text.splitlines()) <= 150, box.summary.code.text
            (tmp_path / f"{box.summary.code.text}.py").write_text(box.pre.text, "utf-8")
    assert len([*tmp_path.iterdir()]) > 50
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F", tmp_path]
    command += ["--ignore", "F841"]  # one statement may serve two outputs
    command += ["--target-version", "py315"]  # in which an annotation may name what comes later
    lint = subprocess.run(command, capture_output=True, text=True, check=False)
    assert lint.returncode == 0, lint.stdout


def test_a_site_with_no_address_of_its_own_takes_the_browsers(tab, home):
    requirement = f'"bvlib[book] @ {home}downloads/{wheel()}"'
    tab.goto(urljoin(home, "install/"))
    assert requirement in tab.locator("article pre").first.inner_text()

    tab.goto(urljoin(home, "guides/diagnose/"))
    with tab.expect_download() as download:
        tab.locator("a.download").click()
    assert download.value.suggested_filename == "diagnose.ipynb"
    notebook = nbformat.reads(Path(download.value.path()).read_text("utf-8"), as_version=4)
    assert requirement in notebook.cells[0].source
