"""What the explorers do without JavaScript, and after Back. test_engines.py drives them."""


def test_the_static_figure_shows_without_javascript(chromium, home, explorer_pages):
    with chromium.new_context(java_script_enabled=False) as context:
        tab = context.new_page()
        for page in explorer_pages:
            tab.goto(home + page)
            for explorer in tab.locator("bv-explorer").all():
                assert explorer.locator(".panels svg").first.is_visible()


def test_back_returns_to_the_state_that_the_reader_left(tab, home):
    def state():
        return tab.locator("figure bv-explorer").evaluate_all(
            """(all) => all.map((e) => [
                e.innerText,
                [...e.querySelectorAll("input")].map((input) => [input.value, input.checked]),
                [...e.querySelectorAll(".mark")].map((mark) => mark.innerHTML),
            ])"""
        )

    for page in ("chapters/bootstrap/", "chapters/random-forests/"):  # with every kind of control
        tab.goto(home + page)
        opening = state()
        for control in tab.locator("figure .controls :is([type=range], :checked, button)").all():
            control.press("ArrowRight" if control.get_attribute("type") != "button" else "Enter")
        left = state()
        assert left != opening
        tab.goto(home + "404.html")
        tab.go_back()
        assert state() == left, page


def test_a_link_within_the_page_takes_the_state_along(tab, home):
    def shown():
        return tab.locator("figure button[name=sample] small").inner_text()

    tab.goto(home + "chapters/bootstrap/")
    tab.click("figure button[name=sample]")
    tab.locator("h2 .headerlink").first.click()
    left = shown()
    tab.reload()
    assert shown() == left
    tab.locator("h2 .headerlink").last.click()
    tab.click("figure button[name=sample]")
    assert shown() != left
    left = shown()
    tab.go_back()
    tab.reload()
    assert shown() == left


def test_the_bootstrap_explorer_says_when_it_will_start_again(tab, home):
    tab.goto(home + "chapters/bootstrap/")
    button = tab.locator("figure button[name=sample]")
    shown, count = map(int, button.locator("small").inner_text().split("/"))
    button.evaluate("(b, presses) => { while (presses--) b.click(); }", count - shown)
    assert button.locator("span").inner_text() == "Start again"
    button.click()
    assert button.text_content() == f"Draw a sample1/{count}"
