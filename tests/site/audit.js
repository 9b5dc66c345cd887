// Runs inside the page for test_every_page.py, after axe has been loaded.

const all = (selector) => [...document.querySelectorAll(selector)];

// Opens every folded box. Script listings are all alike, so one will do. So is all highlighting,
// which is half of a page's elements, so only the first blocks keep theirs.
function unfold() {
  for (const box of all("article details:not(.source)")) box.open = true;
  const [first, ...others] = all("details.source");
  first?.setAttribute("open", "");
  for (const box of others) box.querySelectorAll(".highlight").forEach((code) => code.remove());
  for (const code of all("article pre > code").slice(2)) code.replaceChildren(code.textContent);
}

async function switchTheme(scheme) {
  document.querySelector(`input[data-md-color-scheme=${scheme}]`).click();
  await document.fonts.ready;
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  return document.body.dataset.mdColorScheme;
}

function prose() {
  const article = document.querySelector("article").cloneNode(true);
  article.querySelectorAll("code, pre, script, style").forEach((code) => code.remove());
  return article.textContent;
}

async function faults(include, options) {
  const context = { include, exclude: ["[role=img] > *"] };
  const { violations } = await axe.run(context, { resultTypes: ["violations"], ...options });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}\n${nodes[0].failureSummary}`);
}

// Contrast is axe's slowest rule by far. Text of one tag, colour and size on the same layers of
// background has one contrast, so the first of each kind that this tab meets stands for the rest.
function oneOfEachKindOfText() {
  const layers = (e) => {
    if (!e) return "";
    const { backgroundColor, opacity } = getComputedStyle(e);
    const isClear = backgroundColor === "rgba(0, 0, 0, 0)" && opacity === "1";
    return layers(e.parentElement) + (isClear ? "" : `>${backgroundColor} ${opacity}`);
  };
  const hasText = (e) => [...e.childNodes].some((n) => n instanceof Text && /\w\w/.test(n.data));
  const [kinds, view] = [new Map(), [innerWidth, document.body.dataset.mdColorScheme]];
  for (const element of all("body *:not([role=img] *, math *)").filter(hasText)) {
    const { color, fontSize, textDecorationLine } = getComputedStyle(element);
    const kind = [view, layers(element), element.tagName, color, fontSize, textDecorationLine].join();
    if (element.checkVisibility() && !kinds.has(kind) && !sessionStorage[kind]) kinds.set(kind, element);
  }
  for (const kind of kinds.keys()) sessionStorage[kind] = "met";
  return [...kinds.values()];
}

// Only these rules turn on the theme or the width.
const VIEW_RULES = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"];

function faultsOfThisView() {
  const scrollers = all("article *").filter(
    (e) => /auto|scroll/.test(getComputedStyle(e).overflow) && e.tabIndex < 0 && overflows(e),
  );
  const elements = [...oneOfEachKindOfText(), ...scrollers];
  return elements.length ? faults(elements, { runOnly: VIEW_RULES }) : [];
}

const overflows = (e) => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight;

function faultsOfAnyView() {
  const rules = Object.fromEntries(VIEW_RULES.map((rule) => [rule, { enabled: false }]));
  return faults([document.documentElement], { rules });
}

// Words in figures that are too small to read, or that run off the screen.
function illegibleLabels() {
  return all("article .panels text").flatMap((text) => {
    const { a, b } = text.getScreenCTM();
    const size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    const { left, right } = text.getBoundingClientRect();
    const name = text.closest("[data-output]")?.dataset.output ?? "a lab's figure";
    const legible = size >= 10 && left >= 0 && right <= innerWidth;
    return legible ? [] : [`${name}: "${text.textContent}" is ${size.toFixed(1)} px, from ${left | 0} to ${right | 0}`];
  });
}

function codeUnderCopyButtons() {
  const covers = (button) => {
    const code = button.closest("pre").querySelector("code");
    const firstLine = code.getBoundingClientRect().top + parseFloat(getComputedStyle(code).paddingTop);
    return button.checkVisibility() && button.getBoundingClientRect().bottom > firstLine + 1;
  };
  return all("pre .md-code__nav").filter(covers).map((button) => button.closest("pre").textContent.slice(0, 40));
}
