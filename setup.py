"""Builds the Cython kernels, and maps the source folders to their import names."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from fnmatch import fnmatch
from multiprocessing import get_start_method
from pathlib import Path

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.errors import CCompilerError, PlatformError

FOLDERS = {
    "crownhead": "engine",
    "crownhead.ext": "ext",
    "crownhead.protocol": "protocol",
    "crownhead.apps": "apps",
}
SOURCE_SUFFIXES = {".py", ".pyi", ".pyx", ".pxd", ".pxi", ".h"}

# Cython and mypy find a dotted name by directory, so they read a copy laid out that way.
TREE = Path("build/tree")

# A kernel is compiled again under its name and such endings, with these flags: gcc's, and MSVC's.
VARIANTS = {
    "_tunable": (["-DCH_TUNABLE"], ["/DCH_TUNABLE"]),
    "_avx2": (["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"], ["/arch:AVX2"]),
}
TUNED = "crownhead.ext.checkers.kernel"
# The module that asks the processor what it can do has to run on any. The others are too seldom
# used, or do too little themselves, to repay a second build at every install.
BASELINE_ONLY = {
    "cpu",
    "checkers.endgames.storage",
    "checkers.proofs.checker",
    "checkers.selfplay",
    "othello.fitting",
}

# Bounds checks and sanitizers, for fuzzing and debugging. It builds only the baseline.
CHECKED = os.environ.get("CROWNHEAD_CHECKED") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# A pattern such as "checkers.*" limits a developer's rebuild to those kernels.
MODULE_PATTERN = "crownhead.ext." + os.environ.get("CROWNHEAD_MODULES", "*")
# A released wheel serves every Python from 3.11 on. A build for one's own Python has no need to.
STABLE_ABI = os.environ.get("CROWNHEAD_STABLE_ABI") == "1"
ABI_MACROS = [("Py_LIMITED_API", "0x030B0000")] if STABLE_ABI else []

# pip asks for `dist_info` before it fetches the dependencies, and only if it means to compile.
COMPILING_COMMANDS = {"dist_info", "bdist_wheel", "editable_wheel", "build", "build_ext"}

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": CHECKED,
    "auto_pickle": False,
    "binding": False,
}


def dotted_name(path: Path) -> str:
    """The import name of a file or folder of the source."""
    root = next(name for name, folder in FOLDERS.items() if folder == path.parts[0])
    return ".".join([root, *path.with_suffix("").parts[1:]])


def tree_path(name: str, suffix: str) -> Path:
    return TREE.joinpath(*name.split(".")).with_suffix(suffix)


def kernel_sources() -> dict[str, Path]:
    """The source of each compiled module; on x86-64 a kernel is built a second time for AVX2."""
    kernels = {dotted_name(path): path for path in sorted(Path("ext").rglob("*.pyx"))}
    kernels[TUNED + "_tunable"] = kernels[TUNED]
    target = os.environ.get("ARCHFLAGS") or sysconfig.get_platform()
    if target.endswith(("x86_64", "amd64")) and "arm64" not in target and not CHECKED:
        fast = kernels.keys() - {f"crownhead.ext.{name}" for name in BASELINE_ONLY}
        kernels |= {name + "_avx2": kernels[name] for name in sorted(fast)}
    return kernels


def plain_name(name: str) -> str:
    return re.sub("|".join(VARIANTS), "", name)


def write_if_changed(path: Path, content: bytes) -> None:
    """Touching only what changed keeps rebuilds small."""
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def lay_out_tree() -> None:
    copies = {}
    for folder in FOLDERS.values():
        for path in Path(folder).rglob("*"):
            if path.suffix in SOURCE_SUFFIXES:
                copies[tree_path(dotted_name(path), path.suffix)] = path
    for path in TREE.rglob("*"):
        if path.suffix in SOURCE_SUFFIXES and path not in copies:
            path.unlink()
    for copy, source in copies.items():
        write_if_changed(copy, source.read_bytes())


def translate(names: set[str]) -> dict[str, Extension]:
    from Cython.Build import cythonize

    translated = cythonize(
        [Extension(name, [str(tree_path(name, ".pyx"))]) for name in sorted(names)],
        include_path=[str(TREE)],
        compiler_directives=DIRECTIVES,
        # Workers that are not forked would run this script again.
        nthreads=os.cpu_count() if get_start_method() == "fork" else 0,
    )
    return {extension.name: extension for extension in translated}


def rename_module(name: str, new_name: str) -> None:
    """Copy a module's C under another import name, which spares translating it twice."""
    code = tree_path(name, ".c").read_bytes()
    code = code.replace(f'"{name}"'.encode(), f'"{new_name}"'.encode())
    code = code.replace(*(f"PyInit_{n.rpartition('.')[2]}".encode() for n in (name, new_name)))
    write_if_changed(tree_path(new_name, ".c"), code)


def missing_tool() -> str | None:
    """What has to be installed before the kernels can be compiled, if anything."""
    if sys.platform == "win32":
        from distutils.ccompiler import new_compiler

        try:
            new_compiler().initialize()
        except (CCompilerError, PlatformError):
            return "a C compiler: install the Microsoft C++ Build Tools"
        return None
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC"))
    # macOS has a stand-in for the compiler, so finding the program is not enough.
    probe = [*compiler, "-fsyntax-only", "-x", "c", "-"]
    if (
        not shutil.which(compiler[0])
        or subprocess.run(probe, input=b"#include <stdlib.h>\n", capture_output=True).returncode
    ):
        if sys.platform == "darwin":
            return "a C compiler: run `xcode-select --install`"
        return f"the C compiler {compiler[0]}: install it, as by `sudo apt install build-essential`"
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        return "Python's C headers: install them, as by `sudo apt install python3-dev`"
    return None


class Crownhead(Distribution):
    def run_commands(self) -> None:
        # Someone who has chosen a kind of compiler, such as mingw32, knows what is needed.
        is_chosen = any("compiler" in options for options in self.command_options.values())
        if COMPILING_COMMANDS & set(self.commands) and not is_chosen and (tool := missing_tool()):
            sys.exit(f"Building Crownhead from source needs {tool}.")
        super().run_commands()


class BuildPackages(build_py):
    def run(self) -> None:
        # Whatever an older checkout left here would go into the wheel.
        shutil.rmtree(Path(self.build_lib, "crownhead"), ignore_errors=True)
        super().run()


class SourceTree(build_ext):
    description = "lay the source out under its import names in build/tree"

    def run(self) -> None:
        lay_out_tree()


class BuildKernels(build_ext):
    def run(self) -> None:
        lay_out_tree()
        translated = translate({plain_name(e.name) for e in self.extensions})
        for extension in self.extensions:
            name = plain_name(extension.name)
            if name != extension.name:
                rename_module(name, extension.name)
            extension.sources = [str(tree_path(extension.name, ".c"))]
            extension.define_macros = translated[name].define_macros + ABI_MACROS
            extension.depends = [str(header) for header in TREE.rglob("*.h")]
        self.parallel = self.parallel or os.cpu_count()
        super().run()

    def build_extension(self, extension: Extension) -> None:
        is_msvc = self.compiler.compiler_type == "msvc"
        variants = [both[is_msvc] for ending, both in VARIANTS.items() if ending in extension.name]
        flags = [flag for variant in variants for flag in variant]
        if is_msvc:
            extension.extra_compile_args = ["/O2", *flags]
        else:
            optimisation = ["-O1", "-g1", *SANITIZERS] if CHECKED else ["-O3", "-g0"]
            # `char` is unsigned on Linux for Arm, and nowhere else that we run.
            flags.append("-fsigned-char")
            extension.extra_compile_args = [*optimisation, *flags]
            extension.extra_link_args = SANITIZERS if CHECKED else []
        super().build_extension(extension)


setup(
    package_dir=FOLDERS,
    packages=[
        dotted_name(path.parent)
        for folder in FOLDERS.values()
        for path in sorted(Path(folder).rglob("__init__.py"))
    ],
    include_package_data=False,
    package_data={"": ["py.typed", "*.pyi", "data/**/*", "static/**/*"]},
    ext_modules=[
        Extension(
            name,
            [path.as_posix()],
            include_dirs=[str(TREE / "crownhead/ext")],
            # This only chooses the file's ending, which a cross build for Windows sets itself.
            py_limited_api=STABLE_ABI and "SETUPTOOLS_EXT_SUFFIX" not in os.environ,
        )
        for name, path in kernel_sources().items()
        if fnmatch(name, MODULE_PATTERN)
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if STABLE_ABI else {},
    distclass=Crownhead,
    cmdclass={"build_ext": BuildKernels, "build_py": BuildPackages, "source_tree": SourceTree},
)
