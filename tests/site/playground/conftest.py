import pytest

from scripts import ROOT
from scripts.tools import browser

MODULES = {
    "curve": ["setup", "experiment", "python", "game", "settling"],
    "vote": ["setup", "experiment", "python", "game", "learners"],
}


@pytest.fixture(scope="module")
def modules(chromium):
    """Load a playground's modules, and evaluate JavaScript with `setup` read from a query."""
    with browser.serve(ROOT / "docs/assets/playground") as home, chromium.new_context() as context:

        def load(kind):
            tab = context.new_page()
            tab.goto(home)
            for module in ["numbers", *(f"{kind}/{name}" for name in MODULES[kind])]:
                tab.evaluate(f"import('./{module}.js').then((m) => void Object.assign(window, m))")
            tab.evaluate("void (window.play = (setup) => new Game().start(setup, () => {}))")

            def evaluate(query, body):
                assert tab.evaluate("(query) => fromQuery(query).ignored", query) == []
                return tab.evaluate(
                    f"(query) => {{ const {{ setup }} = fromQuery(query); {body} }}", query
                )

            return evaluate

        yield load


@pytest.fixture(scope="module")
def curve(modules):
    return modules("curve")


@pytest.fixture(scope="module")
def vote(modules):
    return modules("vote")


@pytest.fixture(autouse=True)
def no_errors(chromium):
    errors = []

    def watch(context):
        context.on("weberror", lambda error: errors.append(str(error.error)))

    chromium.on("context", watch)
    yield
    chromium.remove_listener("context", watch)
    assert errors == []


@pytest.fixture
def count_redraws(tab):
    """From now on, count in `steps` how often an element's content is replaced."""
    script = """(element) => {
        window.steps = 0;
        new MutationObserver(() => steps++).observe(element, { childList: true });
    }"""
    return lambda selector: tab.locator(selector).first.evaluate(script)


@pytest.fixture
def phone(chromium):
    """A tab on a phone, with `swipe(x, y, across, down)`."""
    options = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
    with chromium.new_context(reduced_motion="reduce", **options) as context:
        tab = context.new_page()
        session = context.new_cdp_session(tab)

        def swipe(x, y, across, down):
            for step, kind in enumerate(["Start", *["Move"] * 4, "End"]):
                touches = [{"x": x + across * step / 4, "y": y + down * step / 4}] * (kind != "End")
                event = {"type": f"touch{kind}", "touchPoints": touches}
                session.send("Input.dispatchTouchEvent", event)

        tab.swipe = swipe
        yield tab
