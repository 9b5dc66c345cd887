"""The maths, the explorers, search and the playground, in Chromium, WebKit and Firefox."""

import io
import json
import re
import time
from contextlib import suppress

import matplotlib.image
import numpy as np
import pytest

from scripts.generate.explorer_data import value_at
from scripts.tools.other_browsers import Tab

EM = 60  # pixels: large enough to measure a gap of a few hundredths
FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def call(engine, function, *arguments):
    return engine.evaluate(f"({function})(...{json.dumps(arguments)})")


def until(engine, expression):
    for _ in range(1200):
        with suppress(Exception):  # each engine has its own error for a page that is being left
            if engine.evaluate(expression):
                return
        time.sleep(0.05)
    pytest.fail(f"never true: {expression}")


@pytest.fixture(scope="module")
def all_pages(site):
    return "".join(path.read_text(encoding="utf-8") for path in site.rglob("index.html"))


def show(engine, home, content):
    """Put HTML in place of a page's article, so that one visit tries the whole site's maths."""
    engine.goto(home + "reference/notation/")
    call(engine, "(html) => { document.querySelector('article').innerHTML = html }", content)
    engine.evaluate(f"document.fonts.load('1em \"Site Maths\"').then(() => {FRAME})")


def test_hats_and_bars_sit_just_above_their_letters(engine, home, all_pages):
    accented = sorted(set(re.findall(r"<mover accent[^>]*><mi>.</mi><mo.*?</mover>", all_pages)))
    assert len(accented) >= 4
    style = f"display: inline-block; width: 1.5em; line-height: 2; font-size: {EM / 1.13}px"
    cells = (f'<span style="{style}"><math>{each}</math></span>' for each in accented)
    show(engine, home, "".join(cells))
    boxes = engine.evaluate(
        "[...document.querySelectorAll('article span')].map((e) => e.getBoundingClientRect())"
        ".map(({ top, bottom, left, right }) => [top, bottom, left, right].map(Math.round))"
    )
    picture = matplotlib.image.imread(io.BytesIO(engine.screenshot()))[..., :3].mean(axis=2)
    for mathml, (top, bottom, left, right) in zip(accented, boxes, strict=True):
        inked_rows = np.flatnonzero((picture[top:bottom, left:right] < 0.6).any(axis=1))
        gap = (np.diff(inked_rows).max() - 1) / EM
        assert 0.03 < gap < 0.25, mathml


@pytest.mark.parametrize("width", [680, 240])
def test_a_formula_is_centred_if_it_fits_and_scrolls_from_its_start_if_not(
    engine, home, all_pages, width
):
    formulas = sorted(set(re.findall(r'<div class="formula">.*?</div>', all_pages, re.S)))
    assert len(formulas) > 20
    show(engine, home, f'<div style="width: {width}px">{"".join(formulas)}</div>')
    measured = engine.evaluate("""[...document.querySelectorAll(".formula")].map((formula) => {
        const box = formula.getBoundingClientRect();
        const parts = [...formula.firstChild.children].map((e) => e.getBoundingClientRect());
        return [
            formula.textContent,
            Math.min(...parts.map(({ left }) => left)) - box.left,
            box.right - Math.max(...parts.map(({ right }) => right)),
            formula.scrollWidth - formula.clientWidth,
        ];
    })""")
    for text, left, right, scroll in measured:
        assert left >= 0, text
        if left + right > 20:
            assert abs(left - right) < 12, text  # an operator at one end brings its own space
            assert scroll == 0, text
        else:
            assert scroll >= -right - 1, text


def test_each_control_moves_the_picture_and_the_readouts(engine, home, explorer_pages, subtests):
    # The data are the same in every engine, and these two pages hold every kind of control.
    some = ["chapters/bootstrap/", "chapters/random-forests/"]
    for page in some if isinstance(engine, Tab) else explorer_pages:
        engine.goto(home + page)
        names = "[...document.querySelectorAll('figure.explorer')].map((e) => e.dataset.output)"
        assert engine.evaluate(names)
        for name in engine.evaluate(names):
            with subtests.test(name):
                drive(engine, f"document.querySelector('[data-output=\"{name}\"]')")


def drive(engine, figure):
    """Work each control by keyboard, and compare the page with what the script computed."""
    data = json.loads(engine.evaluate(f"{figure}.querySelector('script').textContent"))
    state = {control["name"]: control["start"] for control in data["controls"]}
    for control in data["controls"]:
        name, kind, count, pictures = control["name"], control["kind"], control["count"], set()
        selector = f"[name={name}]" + (":checked" if kind == "choice" else "")
        engine.evaluate(f"{figure}.querySelector('{selector}').focus()")
        start = state[name]
        presses = {
            "slider": [("Home", 0), ("ArrowRight", 1), ("End", count - 1)],
            "choice": [("ArrowLeft", start - 1), ("ArrowRight", start)],
            "button": [("Enter", (start + step) % count) for step in (1, 2)],
        }[kind]
        if kind == "choice" and start == 0:  # WebKit does not wrap around
            presses = [("ArrowRight", 1), ("ArrowLeft", 0)]
        for key, state[name] in presses:
            engine.press(key)
            readouts, spoken, picture = engine.evaluate(f"""[
                [...{figure}.querySelectorAll("[aria-live] b")].map((b) => b.textContent),
                document.activeElement.getAttribute("aria-valuetext"),
                {figure}.querySelector(".plots").innerHTML,
            ]""")
            assert readouts == [value_at(readout["text"], state) for readout in data["readouts"]]
            assert kind != "slider" or spoken == control["values"][state[name]]
            assert not re.search("NaN|undefined", picture)
            pictures.add(picture)
        assert len(pictures) > 1, f"{name} changes nothing"
    heights = f"[...{figure}.querySelectorAll('.panel > svg')].map((e) => e.viewBox.baseVal.height)"
    assert all(220 <= height <= 300 for height in engine.evaluate(heights))


def test_enter_opens_the_best_result_of_a_search(engine, home):
    engine.goto(f"{home}install/?q=what+is+bias")
    until(engine, "!!document.querySelector('.md-search-result__link')")
    engine.evaluate("document.querySelector('.md-search__input').focus()")
    engine.press("Enter")
    until(engine, "document.querySelector('dt:target')?.textContent == 'Bias'")


def test_the_playground_measures_and_follows_a_drag(engine, home):
    settled = """new Promise(function wait(done) {
        const ready = document.querySelector("[data-busy=false]");
        if (ready) done(ready.querySelector(".variance b").textContent);
        else requestAnimationFrame(() => wait(done));
    })"""
    engine.goto(home + "playground/?model=knn&k=1&truth=line&rows=200&sets=20")
    # With one close neighbour, the variance is that of its noise.
    assert float(engine.evaluate(settled)) == pytest.approx(0.3**2, rel=0.1)

    engine.goto(home + "playground/?model=tree&depth=full&rows=5")
    engine.evaluate(settled)
    centre = """(({ x, y, width, height }) => [x + width / 2, y + height / 2].map(Math.round))(
        document.querySelector(".stage circle").getBoundingClientRect())"""
    x, y = engine.evaluate(centre)
    engine.drag((x, y), (x, y + 40))
    engine.evaluate(FRAME)
    assert engine.evaluate(centre) == pytest.approx([x, y + 40], abs=1)
    hint = engine.evaluate("document.querySelector('.hint span').textContent")
    assert float(re.fullmatch(r"The fit moved by (.*)\.", hint)[1]) > 0


def test_the_vote_is_shaded_and_follows_a_drag(engine, home):
    settled = """new Promise(function wait(done) {
        if (document.querySelector("[data-busy=false]")) done(true);
        else requestAnimationFrame(() => wait(done));
    })"""
    engine.goto(home + "playground-vote/?rows=20&noise=0&members=9&edits=0:0.5:0.1:0")
    engine.evaluate(settled)
    box = "document.querySelector('.frame').getBoundingClientRect()"
    left, top, size = engine.evaluate(f"[{box}.x, {box}.y, {box}.width]")
    start, end = ((round(left + size / 2), round(top + size * down)) for down in (0.9, 0.1))
    engine.drag(start, end)
    engine.evaluate("new Promise((done) => setTimeout(done, 400))")
    x, y = re.search(r"edits=0:(.*):(.*):0", engine.evaluate("location.search")).groups()
    assert [float(x), float(y)] == pytest.approx([0.5, 0.9], abs=0.01)
    image = "document.querySelectorAll('canvas')[1].getContext('2d').getImageData(0, 0, 120, 120)"
    assert engine.evaluate(f"new Set({image}.data.filter((_, i) => i % 4 === 3)).size") > 4
