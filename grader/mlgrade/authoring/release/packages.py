"""Copying installed packages, whether they came from a wheel or lie in a checkout."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from importlib import metadata
from pathlib import PurePosixPath

from mlgrade.course.catalog import package_folder
from mlgrade.errors import UsageError

Files = dict[str, bytes]
"""Contents by path, with forward slashes."""

# What Python, editors and merges leave behind may hold an earlier version of any file.
_LITTER = re.compile(r"^[.#]|^__pycache__$|~$|\.(py[co]|bak|orig|rej|sw[op]|tmp)$", re.IGNORECASE)
# For common libraries that the instructor allows but has not installed.
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "skimage": "scikit-image", "pil": "pillow"}
# The engine names a module in a string where it imports it late, or starts it as a process.
_NAMED_MODULE = re.compile(rb'"(mlgrade(?:\.\w+)+)"')


def package_files(package: str) -> Files:
    """All of a package, by paths that begin with its name."""
    folder = package_folder(package)
    if folder is None:
        raise UsageError(f"the package {package} is not installed")
    paths = {path.relative_to(folder): path for path in sorted(folder.rglob("*"))}
    return {
        f"{package}/{inner.as_posix()}": path.read_bytes()
        for inner, path in paths.items()
        if path.is_file() and not any(map(_LITTER.search, inner.parts))
    }


def needed_by(roots: Iterable[str], files: Mapping[str, bytes]) -> Files:
    """Those of `files` that are `roots`, or that these import or start, at any remove."""
    needed: Files = {}
    pending = list(roots)
    for path in pending:
        if path in files and path not in needed:
            needed[path] = files[path]
            pending += [f"{folder}/__init__.py" for folder in PurePosixPath(path).parents]
            named = map(bytes.decode, _NAMED_MODULE.findall(files[path]))
            for module in (*imports_of(path, files[path]), *named):
                stem = module.replace(".", "/")
                pending += [f"{stem}.py", f"{stem}/__init__.py"]
    return needed


def data_beside(modules: Files, files: Files) -> Files:
    """Those of `files` that are not Python, and that belong to one of these modules' packages."""

    def package_of(path: str) -> str:
        inits = (f"{folder}/__init__.py" for folder in PurePosixPath(path).parents)
        return next(init for init in inits if init in files)

    return {p: data for p, data in files.items() if p[-3:] != ".py" and package_of(p) in modules}


def requirements(files: Mapping[str, bytes], libraries: Iterable[str] = ()) -> list[str]:
    """What pip must install for these files' imports and for the students' `libraries`."""
    modules = [*libraries, *(name for item in files.items() for name in imports_of(*item))]
    imported = {name.partition(".")[0] for name in modules}
    held = {path.partition("/")[0] for path in files}
    outside = imported - held - sys.stdlib_module_names
    declared = {
        re.split(r"[^\w-]", line)[0].lower(): line
        for line in metadata.requires("mlgrade") or ()
        if "extra ==" not in line
    }
    # Listing every installed distribution is slow, and seldom needed.
    providers = metadata.packages_distributions() if outside - declared.keys() else {}
    names = {name.lower() for module in outside for name in providers.get(module, [module])}
    names = {_DISTRIBUTIONS.get(name, name) for name in names}
    return sorted(declared.get(name, name) for name in names - {"mlgrade"})


@lru_cache(maxsize=2000)
def imports_of(path: str, content: bytes) -> tuple[str, ...]:
    """Every dotted name that may be a module which the file imports when it runs."""
    return tuple(_imports(path, content))


def _imports(path: str, content: bytes) -> Iterator[str]:
    if not path.endswith(".py"):
        return
    try:
        nodes: list[ast.AST] = [ast.parse(content)]
    except SyntaxError as error:
        raise UsageError(f"{path}, line {error.lineno}, is not Python: {error.msg}") from None
    for node in nodes:
        match node:
            case ast.Import():
                yield from (alias.name for alias in node.names)
            case ast.ImportFrom():
                above = path.split("/")[: -node.level] if node.level else []
                module = ".".join([*above, *filter(None, [node.module])])
                yield from (module, *(f"{module}.{alias.name}" for alias in node.names))
            case ast.If(test=ast.Name(id="TYPE_CHECKING")):
                nodes += node.orelse
            case _:
                nodes += (n for n in ast.iter_child_nodes(node) if not isinstance(n, ast.expr))
