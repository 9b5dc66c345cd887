"""Each built page in a real browser: in both themes, on a desktop and on a phone."""

import gzip
import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT

import bvlib

VIEWS = [("default", 1280), ("slate", 375)]
# The other two pairings differ only in the frame around the article, so two pages stand for all.
MORE_VIEWS = {page: [("slate", 1280), ("default", 375)] for page in ("", "chapters/bootstrap/")}
MAX_BYTES = 300_000
AUDIT = Path(__file__).with_name("audit.js")


@pytest.fixture(scope="module")
def shared_tab(chromium, home):
    """One tab for all pages, with what it has asked for and what has gone wrong in it."""
    requests, errors = [], []
    with chromium.new_context(reduced_motion="reduce") as context:
        tab = context.new_page()
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("pageerror", lambda error: errors.append(str(error)))
        tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
        tab.route(re.compile(f"^(?!{re.escape(home)})"), lambda route: route.abort())
        yield tab, requests, errors


def test_page_is_sound(shared_tab, home, site, page):
    tab, requests, errors = shared_tab
    del requests[:], errors[:]
    tab.set_viewport_size({"width": VIEWS[0][1], "height": 800})
    tab.goto(home + page)
    if tab.locator(".playground").count():
        tab.wait_for_selector(".playground .terms b:not(:empty)")
    tab.evaluate(f"{AXE_SCRIPT}; null")
    tab.add_script_tag(path=AUDIT)
    tab.add_style_tag(content="*, ::before, ::after { transition: none !important }")
    tab.evaluate("unfold()")

    for scheme, width in VIEWS + MORE_VIEWS.get(page, []):
        tab.set_viewport_size({"width": width, "height": 800})
        view = f"{scheme} at {width} px"
        assert tab.evaluate("switchTheme", scheme) == scheme
        assert tab.evaluate("document.documentElement.scrollWidth") <= width, view
        assert tab.evaluate("faultsOfThisView()") == [], view
    assert tab.evaluate("faultsOfAnyView()") == []
    assert tab.evaluate("illegibleLabels()") == []
    assert tab.evaluate("codeUnderCopyButtons()") == []

    assert errors == []
    assert [url for url in requests if not url.startswith(home)] == []
    assert tab.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    assert not re.search(r"\$(?!\d)|\\[a-zA-Z(\[]|\{\{", tab.evaluate("prose()"))

    paths = {url.removeprefix(home).partition("?")[0] for url in requests}
    files = {site / re.sub(r"(^|(?<=/))$", "index.html", path) for path in paths}
    assert site / "search/search_index.json" in files
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) <= MAX_BYTES


def test_a_dark_page_prints_dark_text(tab, home):
    pale_text = """[...document.querySelectorAll("article *")].filter((element) => {
        const hasText = [...element.childNodes].some((node) => node.data?.trim());
        const [red, green, blue] = getComputedStyle(element).color.match(/[\\d.]+/g).map(Number);
        return hasText && element.checkVisibility() && red + green + blue > 3 * 128;
    }).map((element) => element.textContent)"""
    tab.emulate_media(color_scheme="dark")
    tab.goto(home + "chapters/variance-floor/")
    tab.add_style_tag(content="*, ::before, ::after { transition: none !important }")
    assert len(tab.evaluate(pale_text)) > 100
    tab.emulate_media(media="print")
    assert tab.evaluate(pale_text) == []


def test_paper_gets_the_solutions_but_no_listing_or_button(tab, home):
    tab.goto(home + "chapters/variance-floor/")
    on_screen_only = tab.locator("article :is(details.source, button, .download):visible")
    solutions = tab.locator(".solution > p:visible")
    assert on_screen_only.count() > 5
    assert solutions.count() == 0
    tab.emulate_media(media="print")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert on_screen_only.count() == 0
    assert solutions.count() > 0
    heading = tab.locator("article h2").first
    assert heading.evaluate("(heading) => getComputedStyle(heading).breakAfter") == "avoid"


@pytest.mark.parametrize("place", ["chapters/measuring/", "chapters/double-descent/"])
def test_in_the_dark_the_truth_is_far_brighter_than_the_fits(tab, home, place):
    def luminance(term):
        color = bvlib.COLORS[term]
        drawn = tab.locator(f'article :is([style*="stroke: {color}" i], [stroke="{color}" i])')
        stroke = drawn.first.evaluate("(line) => getComputedStyle(line).stroke")
        red, green, blue = ((int(part) / 255) ** 2.2 for part in re.findall(r"\d+", stroke))
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    tab.emulate_media(color_scheme="dark")
    tab.goto(home + place)
    assert luminance("truth") > 2.5 * luminance("variance")


def test_the_404_page_offers_ways_on(site):
    article = (site / "404.html").read_text(encoding="utf-8").partition("<article")[2]
    # With no SITE_URL, the page takes the site to be at the root of its host.
    root = urlsplit(os.environ.get("SITE_URL") or "/").path.rstrip("/") + "/"
    links = re.findall(r'href="([^"]*)"', article.partition("</article")[0])
    assert len(links) >= 3
    for link in links:
        assert (site / link.removeprefix(root) / "index.html").exists(), link
