"""The playground for the vote as a reader meets it: by address, mouse, finger and keyboard."""

import re

import pytest


def readouts(tab):
    tab.wait_for_selector("[data-busy=false]")
    return tab.locator(".terms b").all_text_contents()


def visit(tab, home, query=""):
    tab.goto(f"{home}playground-vote/?{query}")
    return readouts(tab)


def marks(tab, kind, square=0):
    readouts(tab)
    return tab.locator(f".frame path[class='{kind}']").nth(square).get_attribute("d").count("M")


def hint(tab):
    readouts(tab)
    return tab.inner_text(".hint span")


def place(tab, x, y, square=0):
    box = tab.locator(".frame").nth(square).bounding_box()
    return box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]


def edits(tab):
    tab.locator("[name=link]").evaluate("(button) => button.click()")
    listed = tab.text_content(".listing pre").partition("edits=")[2]
    return [[*map(float, edit.split(":"))] for edit in listed.split(",") if edit]


def test_each_control_changes_the_readouts_and_the_address_brings_them_back(tab, home):
    seen = [visit(tab, home, "members=5")]
    for selector, key in [
        ("[name=pattern]:checked", "ArrowRight"),
        ("[name=rows]", "ArrowLeft"),
        ("[name=noise]", "ArrowRight"),
        ("[name=useless]", "End"),
        ("[name=depth]", "Home"),
        ("[name=features]", "Home"),
        ("[name=model]:checked", "ArrowRight"),
        ("[name=k]", "ArrowRight"),
        ("[name=members]", "ArrowRight"),
        ("[name=replace]:checked", "ArrowRight"),
        ("[name=sample]", "Home"),  # which leaves k too large for a sample
        ("[name=one]", "Enter"),
        ("[name=member]", "End"),
    ]:
        tab.press(selector, key)
        assert readouts(tab) not in seen, selector
        seen.append(readouts(tab))
    data = "pattern=diagonal&rows=90&noise=0.15&useless=8"
    tab.wait_for_url(f"**?{data}&model=knn&k=9&members=7&sample=0.1&replace=no&member=7&seed=1")
    tab.reload()
    assert readouts(tab) == seen[-1]


def test_a_faulty_address_names_what_it_could_not_use(tab, home):
    visit(tab, home, "members=4&edits=1:0.5:0.5:2&pattern=<b>&rows=20&member=102")
    assert tab.inner_text(".refused").endswith("used: members, edits, pattern, member.")
    assert marks(tab, "ones") + marks(tab, "zeros") == 20


def test_a_row_shows_its_judges_and_each_of_them_left_it_out(tab, home):
    visit(tab, home, "pattern=paint&members=15&edits=1:0.2:0.2:0,2:0.4:0.2:0,3:0.8:0.8:1")
    tab.click(":text-is('Pick')")
    tab.mouse.click(*place(tab, 0.8, 0.8, square=1))
    judges = re.fullmatch(r"(\d+) of .* this ▲. They vote 0 for ▲ and \1 for ○. That.*", hint(tab))
    assert tab.locator(".members :text('○'):visible").count() == int(judges[1])
    for cell in tab.locator(".members span:visible").all():
        cell.click()
        assert marks(tab, "ones out") == (cell.inner_text() == "○")
        left_out = marks(tab, "ones out") + marks(tab, "zeros out")
        assert tab.inner_text(".square .title").endswith(f": {left_out} left out")


def test_a_finger_paints_flips_drags_erases_and_still_scrolls(phone, home):
    assert visit(phone, home, "pattern=paint") == ["–"] * 4
    size = phone.locator(".frame").first.bounding_box()["width"]
    phone.swipe(*place(phone, 0.1, 0.8), 0.8 * size, 0)
    phone.tap(":text('Add ○')")
    phone.touchscreen.tap(*place(phone, 0.5, 0.2, square=1))
    assert [marks(phone, "ones"), marks(phone, "zeros")] == [5, 1]
    phone.tap(":text-is('Flip')")
    phone.touchscreen.tap(*place(phone, 0.1, 0.8))
    phone.swipe(*place(phone, 0.5, 0.2), -0.3 * size, 0)
    assert marks(phone, "zeros") == 2
    assert edits(phone)[-1][1:] == pytest.approx([0.2, 0.2, 0], abs=0.02)
    phone.tap(":text-is('Erase')")
    phone.swipe(*place(phone, 0.1, 0.8), 0.8 * size, 0)
    assert len(edits(phone)) == 1
    phone.tap("[name=undo]")
    painted = edits(phone)
    assert len(painted) == 6

    phone.tap(":text-is('Pick')")
    top = phone.evaluate("scrollY")
    phone.swipe(*place(phone, 0.8, 0.4), 0, -80)
    phone.wait_for_function(f"scrollY > {top}")
    phone.locator(":text-is('Rings')").evaluate("(label) => label.click()")
    assert edits(phone) == []
    phone.locator("[name=undo]").evaluate("(button) => button.click()")
    assert edits(phone) == painted


def test_the_keyboard_picks_moves_flips_and_adds(tab, home):
    visit(tab, home, "rows=20&members=5&edits=0:0.5:0.5:1")
    tab.press(".squares", "Enter")
    assert tab.text_content("[role=status]") == hint(tab)
    for key in ("Shift+ArrowUp", "Shift+ArrowLeft", "Escape"):
        tab.keyboard.press(key)
    assert edits(tab) == [[0, 0.48, 0.52, 1]]
    assert re.fullmatch(r"Your edits changed [\d.]+% .* [\d.]+% of the vote's.", hint(tab))
    tab.press("[name=tool]:checked", "ArrowRight")
    tab.press(".squares", "Space")
    assert edits(tab) == [[0, 0.48, 0.52, 0]]
    tab.press("[name=tool]:checked", "ArrowRight")
    tab.press(".squares", "ArrowDown")
    tab.press(".squares", "Enter")
    assert edits(tab)[-1] == [255, 0.5, 0.48, 1]


@pytest.mark.parametrize(("motion", "builds_up"), [("no-preference", True), ("reduce", False)])
def test_the_map_builds_up_unless_motion_is_reduced_and_the_edits_survive(
    tab, home, count_redraws, motion, builds_up
):
    tab.emulate_media(reduced_motion=motion)
    one = visit(tab, home, "depth=2&members=25&edits=0:0.5:0.5:1")
    count_redraws(".caption")
    tab.click("[name=hundred]")
    assert marks(tab, "unstable") > marks(tab, "wrong") > 0
    assert tab.inner_text(".caption") == "Mean error over 100 training sets"
    assert (tab.evaluate("steps") > 2) == builds_up
    tab.click("[name=one]")
    assert readouts(tab) == one


@pytest.mark.parametrize(
    "query",
    [
        "pattern=paint&model=knn&row=3&member=2",
        "pattern=paint&model=linear&edits=9:1:1:1",
        "members=1&replace=no&row=1&noise=0",
        "members=1&replace=no&sets=2",
        "rows=20&sample=0.1&model=knn&members=3&sets=3&pattern=moons",
    ],
)
def test_the_ends_of_the_controls_show_nothing_broken(tab, home, query):
    visit(tab, home, query)
    assert not re.search("NaN|undefined|Infinity", tab.inner_html(".playground"))
