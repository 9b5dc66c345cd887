"""Read a module of scripts/ as its imports and its top-level statements."""

import ast
import symtable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from scripts import ROOT


@dataclass(frozen=True)
class Import:
    """``from module import name``, or ``import module`` if there is no name."""

    module: str
    name: str = ""

    @property
    def path(self) -> Path | None:
        """The file of ``module``, if it is one of scripts/."""
        path = ROOT.joinpath(*self.module.split(".")).with_suffix(".py")
        return path if self.module.startswith("scripts.") and path.is_file() else None


@dataclass(frozen=True, eq=False)
class Statement:
    text: str  # with the comments and blank lines above it
    defines: frozenset[str]
    uses: frozenset[str]  # the global names that it reads
    is_function: bool
    is_class: bool


@dataclass(frozen=True, eq=False)
class Module:
    docstring: str
    imports: dict[str, Import]
    statements: list[Statement]


@lru_cache(500)
def parse(source: str) -> Module:
    lines, end = source.splitlines(keepends=True), 0
    docstring, imports, statements = "", dict[str, Import](), list[Statement]()
    for node in ast.parse(source).body:
        text, end = "".join(lines[end : node.end_lineno]), node.end_lineno or 0
        match node:
            case ast.Expr(ast.Constant(str())) if not imports and not statements:
                docstring = text
            case ast.Import(names):
                imports |= {each.asname or each.name: Import(each.name) for each in names}
            case ast.ImportFrom(str(module), names):
                for each in names:
                    whole = Import(f"{module}.{each.name}")
                    imported = whole if whole.path else Import(module, each.name)
                    imports[each.asname or each.name] = imported
            case _:
                statements.append(_statement(text, node))
    return Module(docstring, imports, statements)


def _statement(text: str, node: ast.stmt) -> Statement:
    scopes = [symtable.symtable(text, "<listing>", "exec")]
    for scope in scopes:  # grows as we go
        scopes += scope.get_children()
    symbols = (*scope.get_symbols() for scope in scopes)
    uses = {each.get_name() for each in symbols if each.is_global() and each.is_referenced()}
    # A local variable's annotation is never evaluated, so the symbols leave it out.
    annotations = (*ast.walk(n.annotation) for n in ast.walk(node) if isinstance(n, ast.AnnAssign))
    return Statement(
        text,
        defines=frozenset(s.get_name() for s in scopes[0].get_symbols() if s.is_assigned()),
        uses=frozenset(uses | {each.id for each in annotations if isinstance(each, ast.Name)}),
        is_function=isinstance(node, ast.FunctionDef),
        is_class=isinstance(node, ast.ClassDef),
    )
