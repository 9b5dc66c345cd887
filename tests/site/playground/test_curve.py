"""The playground as a reader meets it: by address, finger and keyboard, and embedded in a page."""

import re

import pytest

POINTS = ".stage .points:nth-last-child(3) circle"


def settle(tab):
    tab.wait_for_selector("[data-busy=false]")


def visit(tab, home, query=""):
    tab.goto(f"{home}playground/?{query}")
    settle(tab)


def terms(tab, where=".stage .panel + .terms"):
    settle(tab)
    return tab.locator(f"{where} b").all_text_contents()


def points(tab):
    settle(tab)
    return tab.locator(POINTS).evaluate_all(
        """(all) => all.map((circle) => circle.getBoundingClientRect())
            .map(({ x, y, width, height }) => [x + width / 2, y + height / 2])"""
    )


def ignored(tab, queries):
    return tab.evaluate(
        """async (queries) => {
            const { fromQuery } = await import("../assets/playground/curve/setup.js");
            return queries.map((query) => fromQuery(query).ignored);
        }""",
        queries,
    )


def test_a_faulty_address_keeps_its_good_settings_and_names_the_rest(tab, home):
    faulty = {
        "rows=4": "rows",
        "noise=": "noise",
        "noise=0.33": "noise",
        "sets=1e9": "sets",
        "model=forest": "model",
        "truth=0,3": "truth",
        "truth=0,,1": "truth",
        "truth=" + ",".join("0" * 42): "truth",
        "k=3": "k",
        "sample=0.5": "sample",
        "model=knn&rows=10&members=5&sample=0.5&k=6": "k",
        "edits=1:0.5": "edits",
        "edits=256": "edits",
        "edits=1:2:0": "edits",
        "edits=1,1": "edits",
        "constructor=1": "constructor",
    }
    visit(tab, home, "rows=7&degree=<b>&utm_source=x")
    assert ignored(tab, [*faulty]) == [[key] for key in faulty.values()]
    assert len(points(tab)) == 7
    assert tab.inner_text(".refused").endswith("used: degree.")


def test_each_control_changes_the_terms_and_the_address_brings_them_back(tab, home):
    visit(tab, home, "sets=5")
    seen = [terms(tab, ".terms")]
    for selector, key in [
        ("[name=model]:checked", "ArrowRight"),
        ("[name=dial]", "End"),
        ("[name=bag]", "Space"),
        ("[name=members]", "ArrowLeft"),
        ("[name=sample]", "Home"),  # which leaves k too large for a sample
        ("[name=replace]:checked", "ArrowRight"),
        ("[name=truth]:checked", "ArrowRight"),
        ("[name=rows]", "ArrowRight"),
        ("[name=noise]", "ArrowLeft"),
        ("[name=one]", "Enter"),
        ("[name=x0]", "End"),
    ]:
        tab.press(selector, key)
        assert terms(tab, ".terms") not in seen, selector
        seen.append(terms(tab, ".terms"))
    query = (
        "truth=step&rows=31&noise=0.25&model=knn&k=3&members=24&sample=0.1&replace=no&sets=6&x0=1"
    )
    tab.wait_for_url(f"{home}playground/?{query}")
    tab.goto(home + "404.html")
    tab.go_back()
    assert terms(tab, ".terms") == seen[-1]
    assert tab.input_value("[name=rows]") == "26"


def test_the_terms_add_up_and_the_bars_show_them(tab, home):
    visit(tab, home, "degree=1&sets=100")
    bias2, variance, noise, total, _ = map(float, terms(tab))
    assert bias2 + variance + noise == pytest.approx(total, abs=0.002)
    layers = [tab.locator(".model .bars").nth(i).locator("path").nth(1) for i in (1, 2, 3)]
    heights = [layer.evaluate("(bar) => bar.getBBox().height") for layer in layers]
    shares = [term / total for term in (noise, bias2, variance)]
    assert [height / sum(heights) for height in heights] == pytest.approx(shares, abs=0.01)

    tab.locator(".model .tick:text-is('12')").click(force=True)
    settle(tab)
    assert tab.input_value("[name=dial]") == "12"
    tab.click("[name=hundred]")
    settle(tab)
    assert tab.inner_text(".tally").startswith("Terms from 200 training sets. Not settled")
    assert tab.locator("[role=status]").last.text_content().startswith("Bias²")
    tab.click("[name=clear]")
    assert terms(tab) == ["–"] * 5


def test_a_finger_drags_adds_removes_draws_and_still_scrolls(phone, home):
    tab, swipe = phone, phone.swipe
    visit(tab, home, "model=tree&rows=5&sets=20&truth=0,0")
    start, measured = points(tab), terms(tab)
    x, y = start[0]
    swipe(x, y, 0, -48)
    assert points(tab)[0] == pytest.approx([x, y - 48], abs=1)
    tab.touchscreen.tap(x, y - 48)
    assert points(tab) == start[1:]
    tab.touchscreen.tap(x, y - 60)
    assert points(tab)[-1] == pytest.approx([x, y - 60], abs=1)
    assert terms(tab) == measured
    for _ in range(3):
        tab.tap("[name=undo]")
    assert points(tab) == start

    box = tab.locator(".stage .panel > svg").bounding_box()
    tab.touchscreen.tap(box["x"] + box["width"] - 12, box["y"] + box["height"] - 12)
    tab.wait_for_url("**x0=1")
    swipe(200, box["y"] + 15, 0, -80)
    tab.wait_for_function("scrollY > 0")
    assert len(points(tab)) == 5

    tab.locator("[name=pen]").evaluate("(pen) => pen.click()")
    tab.locator("[name=noise]").focus()
    box = tab.locator(".stage .panel > svg").bounding_box()
    assert 0 < box["y"] < 100  # still in view, far below its place on the page
    swipe(box["x"] + 5, box["y"] + 150, box["width"] - 5, -100)
    tab.wait_for_url(re.compile("truth=-"))
    heights = [*map(float, re.search("truth=([^&]*)", tab.url)[1].split(","))]
    assert len(heights) == 41
    assert heights == sorted(heights)
    assert heights[0] < -0.5 < 0.5 < heights[-1]


def test_the_keyboard_edits_points_and_draws(tab, home):
    visit(tab, home, "rows=5&truth=0,0")
    start = sorted(points(tab))
    tab.focus(".stage .panel > svg")
    for key in ("ArrowRight", "ArrowRight", "ArrowUp", "Shift+ArrowLeft"):
        tab.keyboard.press(key)
    ((x, y),) = [point for point in points(tab) if point not in start]
    assert x < start[3][0]
    assert y < start[3][1]
    assert re.fullmatch(r"x [\d.]+, y [-\d.]+", tab.text_content("[role=status]"))
    tab.keyboard.press("Enter")
    assert len(points(tab)) == 6
    for _ in range(7):
        tab.keyboard.press("Delete")
    assert len(points(tab)) == 2

    tab.press("[name=pen]", "Enter")
    for key in ("ArrowUp", "ArrowUp", "Shift+ArrowRight"):
        tab.keyboard.press(key)
    tab.wait_for_url(f"**truth={'0,' * 20}0.2,0.2{',0' * 19}&*")


@pytest.mark.parametrize(("motion", "piles_up"), [("no-preference", True), ("reduce", False)])
def test_fits_pile_up_by_degrees_unless_motion_is_reduced(
    tab, home, count_redraws, motion, piles_up
):
    tab.emulate_media(reduced_motion=motion)
    visit(tab, home, "model=tree&rows=5")
    count_redraws(".tally")
    tab.click("[name=hundred]")
    settle(tab)
    assert tab.inner_text(".tally").startswith("Terms from 101 training sets.")
    assert (tab.evaluate("steps") > 2) == piles_up


def test_the_copy_buttons_fill_the_clipboard(tab, home):
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(tab, home, "model=tree&depth=5")
    for name, expected in (("python", "(max_depth=5)"), ("link", "playground/?model=tree&depth=5")):
        tab.click(f"[name={name}]")
        tab.wait_for_selector(".listing :text('Copied')")
        copied = tab.evaluate("navigator.clipboard.readText()")
        assert expected in copied
        assert copied == tab.text_content(".listing pre")


def test_the_home_page_embeds_a_set_up_whose_link_follows_the_reader(tab, home):
    tab.goto(home)
    before = terms(tab)
    tab.press("[name=dial]", "Home")
    after = terms(tab)
    assert after != before
    tab.wait_for_function("history.state?.playground")
    tab.click("a.playground")
    tab.wait_for_url("**/playground/?*")
    assert terms(tab) == after
    tab.go_back()
    assert terms(tab) == after


def bars(tab):
    """For each bar, from the left: whether it is pale, and the heights of its three terms."""
    return tab.evaluate("""() => {
        const layers = [...document.querySelectorAll(".model .bars")].slice(1);
        const boxes = (first, i) => [0, 1, 2].map((j) => layers[first + j].children[i].getBBox());
        return [0, 3].flatMap((first) => [...layers[first].children].map((_, i) => boxes(first, i))
            .map((stack) => [stack[0].x, first > 0, ...stack.map(({ height }) => height)]))
            .sort((a, b) => a[0] - b[0]).map((bar) => bar.slice(1));
    }""")


@pytest.mark.parametrize("data", ["rows=15", "rows=20&truth=bump&seed=3"])
def test_wild_fits_are_shown_as_unsettled_variance_and_never_as_bias(tab, home, data):
    visit(tab, home, f"{data}&degree=10&sets=101")
    assert terms(tab)[0] == "≈ 0"
    assert tab.locator(".stage .area path").count() == 0
    assert tab.inner_text(".stage .variance").endswith("not settled")
    tallest = max(sum(heights) for _, *heights in bars(tab))
    assert tallest < tab.locator(".model .panel > svg").bounding_box()["height"]
    for pale, _, bias2, variance in bars(tab)[8:]:
        assert pale
        assert bias2 == 0
        assert variance > 0.9 * tallest


def test_a_clipped_bar_keeps_its_proportions(tab, home):
    visit(tab, home, "degree=0&noise=0.2&sets=200")
    bias2, variance, noise, total, _ = map(float, terms(tab))
    pale, *heights = bars(tab)[0]
    assert not pale
    assert total > max(map(float, tab.locator(".model .tick.y").all_text_contents()))
    shares = [term / total for term in (noise, bias2, variance)]
    assert [height / sum(heights) for height in heights] == pytest.approx(shares, abs=0.01)


def test_bars_are_pale_while_they_are_computed(tab, home):
    tab.emulate_media(reduced_motion="no-preference")
    tab.goto(home + "playground/?model=tree&members=100&rows=200&sets=200")
    tab.wait_for_function("parseInt(document.querySelector('.tally')?.innerText.slice(10)) > 60")
    assert tab.inner_text(".model .title") == "Still fitting…"
    assert {pale for pale, *_ in bars(tab)} == {True}


def test_both_rows_of_terms_are_captioned_and_on_the_first_screen(tab, home):
    tab.set_viewport_size({"width": 1280, "height": 800})
    visit(tab, home, "truth=step&model=knn&k=8&sets=100&x0=0.47")
    along, at_x0 = tab.locator(".terms:visible").all()
    assert along.inner_text().startswith("Averaged along")
    assert at_x0.inner_text().startswith("Only at x₀")
    box = at_x0.bounding_box()
    assert box["y"] + box["height"] < 800
    before = terms(tab, ".stage .bias2")
    tab.press("[name=x0]", "Home")
    assert terms(tab, ".stage .bias2") == [before[0], "≈ 0"] != before


def test_no_click_costs_the_reader_a_drawn_truth_or_a_moved_point(tab, home):
    tab.set_viewport_size({"width": 1280, "height": 1400})  # so that nothing scrolls
    query = "truth=0,1,-1&rows=6&edits=0:0.5:1.8,1,255:0.1:-1.5"
    visit(tab, home, query)
    start = points(tab)
    for control in ("[name=noise]", "[name=rows]"):
        tab.press(control, "ArrowLeft")
        assert [points(tab)[i] for i in (0, -1)] == [start[0], start[-1]]
        tab.press(control, "ArrowRight")
    tab.click("[name=pen]")
    tab.click("[name=pen]")
    for control, way_back in [
        (":text-is('Step')", ":text-is('Yours')"),
        (":text-is('Bump')", "[name=undo]"),
        ("[name=one]", "[name=undo]"),
        ("[name=clear]", "[name=undo]"),
    ]:
        tab.click(control)
        assert points(tab) != start
        tab.click(way_back)
        assert points(tab) == start
    tab.click("[name=link]")
    assert tab.text_content(".listing pre") == f"{home}playground/?{query}"


def test_an_address_cannot_remove_every_point(tab, home):
    visit(tab, home, "rows=5&edits=0,1,2,3,4")
    assert len(points(tab)) >= 2


@pytest.mark.parametrize("key", ["Escape", "Enter"])
def test_drawing_brings_the_whole_plot_into_view_and_a_key_ends_it(tab, home, key):
    visit(tab, home)
    tab.evaluate("scrollTo(0, 400)")
    tab.click("[name=pen]")
    assert points(tab) == []
    header = tab.locator(".md-header").bounding_box()
    assert tab.locator(".stage .panel > svg").bounding_box()["y"] >= header["height"]
    tab.keyboard.press(key)
    assert len(points(tab)) == 30


@pytest.mark.parametrize("query", ["sets=200", "sets=1&members=25", "model=tree&sets=2"])
def test_a_device_too_slow_for_one_fit_in_a_frame_draws_no_broken_shape(tab, home, query):
    errors = []
    tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
    tab.on("pageerror", lambda error: errors.append(str(error)))
    tab.add_init_script("{ let time = 0; performance.now = () => (time += 100); }")
    tab.goto(f"{home}playground/?{query}")
    tab.wait_for_selector(POINTS)
    assert errors == []
