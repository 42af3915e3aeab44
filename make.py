"""Sets this checkout up in .venv, on any system, and then does one job.

python make.py run [ARGUMENTS]    run dicehall; with no arguments, throw 3d6
python make.py test [ARGUMENTS]   run the tests
python make.py lint               run the linters and the type checkers; needs npm
python make.py dev                only install, with the tools for development
python make.py clean              remove what was installed
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV, NODE = ROOT / ".venv", ROOT / "node_modules"
BIN = VENV / ("Scripts" if sys.platform == "win32" else "bin")


def call(program, *arguments, folder=None, **options):
    """Exits if it fails. `which` knows the endings that Windows gives to programs."""
    found = shutil.which(program, path=folder and str(folder))
    if not found:
        sys.exit(f"make.py: this needs {program}, which is not installed")
    if code := subprocess.call([found, *arguments], **options):
        sys.exit(code if code > 0 else 128 - code)


def is_stale(stamp, *sources):
    changed = max((ROOT / source).stat().st_mtime for source in sources)
    return not stamp.exists() or stamp.stat().st_mtime < changed


def install(with_tools):
    stamps = [VENV / ".dev", VENV / ".run"] if with_tools else [VENV / ".run"]
    if not is_stale(stamps[0], "pyproject.toml", "constraints.txt"):
        return
    print(f"Installing dicehall{' and its tools' * with_tools} into .venv ...", file=sys.stderr)
    if not shutil.which("pip", path=str(BIN)):
        call(sys.executable, "-m", "venv", str(VENV), stdout=sys.stderr)
    pip = [
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "-c",
        "constraints.txt",
    ]
    package = ".[dev]" if with_tools else "."
    call("python", *pip, "-e", package, folder=BIN, cwd=ROOT, stdout=sys.stderr)
    for stamp in stamps:
        stamp.touch()


def install_page_tools():
    if is_stale(NODE / ".dev", "package.json"):
        print("Installing the page's linter, type checker and axe-core ...", file=sys.stderr)
        flags = ["--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"]
        call("npm", "install", *flags, cwd=ROOT, stdout=sys.stderr)
        (NODE / ".dev").touch()


def run(*arguments):
    install(with_tools=False)
    arguments = arguments or ("3d6",)
    # Signals are dicehall's to answer. Windows cannot put it in this process's place.
    if sys.platform != "win32":
        os.execv(BIN / "dicehall", ["dicehall", *arguments])
    signal.signal(signal.SIGINT, lambda *_: None)
    call("dicehall", *arguments, folder=BIN)


def test(*arguments):
    """Without npm or Chromium, the tests that need them are skipped, and listed at the end."""
    dev()
    # Hundreds of tests start a process, and each would otherwise compile the package afresh.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Otherwise each of them that imports numpy starts threads which spin on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Many tests wait on a terminal or a browser, so one more worker than cores is the quickest.
    workers = ["-n", str((os.cpu_count() or 1) + 1), "--dist", "worksteal"]
    call("pytest", "-q", *workers, "-rfEs", *arguments, folder=BIN, cwd=ROOT)


def lint():
    dev()
    install_page_tools()
    for command in ("ruff check .", "ruff format --check .", "mypy", "lint-imports"):
        call(*command.split(), folder=BIN, cwd=ROOT)
    for command in ("biome ci --error-on-warnings", "tsc"):
        call(*command.split(), folder=NODE / ".bin", cwd=ROOT)


def dev():
    install(with_tools=True)
    if shutil.which("npm"):
        install_page_tools()


def clean():
    for folder in (VENV, NODE):
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (run, test, lint, dev, clean)}
    name, *rest = sys.argv[1:] or [""]
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("dicehall needs Python 3.11 or later")
    if name not in jobs or (rest and name not in ("run", "test")):
        sys.exit(__doc__)
    jobs[name](*rest)
