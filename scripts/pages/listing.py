"""Make one output's code stand alone, by copying in the definitions that it takes from scripts/."""

import ast
import re
import sys
from collections import defaultdict
from pathlib import Path

from scripts import ROOT
from scripts.generate.jobs import FIGURES, STYLE
from scripts.pages.source import Import, Module, Statement, parse
from scripts.pages.trim import trimmed

_ENDING = """\
import matplotlib.pyplot as plt
from scripts.figures.{script} import make
from scripts.pages.show import print_table, show

if __name__ == "__main__":
"""
# The part of the site's style that a script's layout and colours rely on.
_STYLE = re.compile(r"^(figure\.(?:figsize|constrained\S+)|axes\.prop_cycle): (.*)$", re.M)
_DATA_FILE = re.compile(r'\(ROOT / "([^"]+)"\)\.read_text\([^()]*\)')


def listing(script: Path, key: str, kind: str) -> str:
    """Return a complete program that shows the script's output ``key``."""
    ending = _ENDING.format(script=script.stem)
    for name, value in [] if kind == "table" else _STYLE.findall(STYLE.read_text("utf-8")):
        ending += f'    plt.rcParams["{name}"] = {_quoted(value)}\n'
    ending += f'    {"print_table" if kind == "table" else "show"}(make()["{key}"])\n'

    bundle = _Bundle()
    main = bundle.load(script, key)
    bundle.reserve_names(main)
    bundle.take_effects(main)
    bundle.take_effects(parse(ending))

    experiment, plumbing = list[Statement](), list[Statement]()
    for module, path in bundle.modules.items():
        taken = [statement for statement in module.statements if statement in bundle.texts]
        (experiment if path.is_relative_to(FIGURES) else plumbing).extend(taken)
    # A reader came for the experiment, so that goes first, if it can load without the rest.
    at_load = bundle.needed_by([each for each in experiment if not each.is_function])
    sections = [bundle.join(experiment), bundle.join(plumbing, "# Helpers that the book shares.\n")]
    if at_load & {*plumbing}:
        sections.reverse()
    parts = [main.docstring + "\n" + bundle.imports(), *sections]
    return "\n\n".join(filter(None, [*parts, bundle.join(parse(ending).statements)]))


def _quoted(text: str) -> str:
    return repr(text) if '"' in text else f'"{text}"'


class _Bundle:
    """Statements from several modules, renamed where needed to share one namespace."""

    def __init__(self) -> None:
        self.modules: dict[Module, Path] = {}  # each after those that it imports
        self.names: dict[Import | tuple[Module, str], str] = {}
        self.texts: dict[Statement, str] = {}
        self.needs: dict[Statement, set[Statement]] = defaultdict(set)
        self._loaded: dict[Path, Module] = {}

    def load(self, path: Path, key: str = "") -> Module:
        if path not in self._loaded:
            source = trimmed(_with_data(path.read_text(encoding="utf-8")), key)
            self._loaded[path] = module = parse(source)
            for imported in module.imports.values():
                if imported.path:
                    self.load(imported.path)
            self.modules[module] = path
        return self._loaded[path]

    def reserve_names(self, module: Module) -> None:
        for statement in module.statements:
            self.names |= {(module, name): name for name in statement.defines}

    def take_effects(self, module: Module) -> None:
        """Take the statements that do more than define a name, and all that they need."""
        for statement in module.statements:
            if not statement.defines:
                self._take(module, statement)

    def needed_by(self, statements: list[Statement]) -> set[Statement]:
        for statement in statements:  # grows as we go
            statements += self.needs[statement] - {*statements}
        return {*statements}

    def join(self, statements: list[Statement], heading: str = "") -> str:
        text, after_block = "", False
        for statement in statements:
            is_block = statement.is_function or statement.is_class
            gap = "\n\n" if is_block or after_block else "\n" * statement.text.startswith("\n")
            text += gap + self.texts[statement].lstrip("\n")
            after_block = is_block
        return text and (heading and heading + "\n\n") + text.lstrip("\n")

    def imports(self) -> str:
        groups: list[list[str]] = [[], [], []]
        by_module = defaultdict(list)
        for source, name in self.names.items():
            if isinstance(source, Import):
                original = source.name or source.module
                entry = name if name == original else f"{original} as {name}"
                by_module[bool(source.name), source.module, "" if source.name else name].append(
                    entry
                )
        for (is_from, module, _), entries in sorted(by_module.items()):
            package = module.partition(".")[0]
            group = 0 if package in sys.stdlib_module_names else 2 if package == "bvlib" else 1
            line = f"from {module} import " if is_from else "import "
            groups[group].append(line + ", ".join(sorted(entries)) + "\n")
        return "\n".join("".join(group) for group in groups if group)

    def _take(self, module: Module, statement: Statement) -> None:
        if statement in self.texts:
            return
        self.texts[statement] = text = statement.text
        lines, edits = text.encode().splitlines(keepends=True), []
        for node, owner, name in self._mentions(module, statement):
            new = self._name(owner, name, statement)
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                start = lines[node.lineno - 1].index(b" " + name.encode()) + 1
                edits.append((node.lineno - 1, start, start + len(name.encode()), new))
            else:
                edits.append((node.lineno - 1, node.col_offset, node.end_col_offset or 0, new))
        for row, start, end, new in sorted(edits, reverse=True):
            lines[row] = lines[row][:start] + new.encode() + lines[row][end:]
        self.texts[statement] = b"".join(lines).decode()

    def _mentions(
        self, module: Module, statement: Statement
    ) -> list[tuple[ast.expr | ast.stmt, Module, str]]:
        """Find where a statement names a global, and which module's global that is."""
        found: list[tuple[ast.expr | ast.stmt, Module, str]] = []
        tree, names = ast.parse(statement.text), statement.uses | statement.defines
        for node in ast.walk(tree):
            match node:
                case ast.FunctionDef(name) | ast.ClassDef(name) if node in tree.body:
                    found.append((node, module, name))
                case ast.Attribute(ast.Name(alias), name) if alias in names:
                    if path := _whole_module(module, alias):  # as in ex.Line
                        found.append((node, self.load(path), name))
                case ast.Name(name) if name in names and not _whole_module(module, name):
                    found.append((node, module, name))
        return found

    def _name(self, module: Module, name: str, user: Statement) -> str:
        """Bring in what a module calls ``name``, and return what the listing calls it."""
        imported = module.imports.get(name)
        if imported == Import("scripts.outputs", "Output"):
            return "object"  # only ever an annotation, which would bring in every kind of output
        if imported and imported.path:
            return self._name(self.load(imported.path), imported.name, user)
        if imported:
            return self._claim(imported, name)
        definitions = [statement for statement in module.statements if name in statement.defines]
        if not definitions:  # a built-in, or the package of an `import a.b`
            for dotted in (each for each in module.imports if each.startswith(f"{name}.")):
                self._claim(module.imports[dotted], dotted)
            return name
        new = self._claim((module, name), name)
        self.needs[user].update(definitions)
        for statement in definitions:
            self._take(module, statement)
        return new

    def _claim(self, source: Import | tuple[Module, str], name: str) -> str:
        if source not in self.names:
            while name in self.names.values():
                name += "_"
            self.names[source] = name
        return self.names[source]


def _whole_module(module: Module, alias: str) -> Path | None:
    imported = module.imports.get(alias)
    return imported.path if imported and not imported.name else None


def _with_data(source: str) -> str:
    """Put the text of each data file in the place of the call that reads it."""

    def literal(call: re.Match[str]) -> str:
        text = (ROOT / call[1]).read_text(encoding="utf-8")
        return repr(re.sub(r"\n\s*", " ", text) if call[1].endswith(".json") else text)

    return _DATA_FILE.sub(literal, source)
