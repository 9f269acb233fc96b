"""The virtual environments of `demo` and `test`, on any platform."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]


class Environment:
    """A virtual environment in the checkout, which is made if it is missing."""

    def __init__(self, name: str) -> None:
        self.folder = ROOT / name
        paths = sysconfig.get_paths("venv", {"base": str(self.folder)})
        self.programs, self.packages = Path(paths["scripts"]), Path(paths["purelib"])
        if not self.folder.is_dir():
            venv.create(self.folder, symlinks=os.name != "nt", with_pip=True)

    def run(self, *arguments: str | Path, **options: Any) -> None:
        """Run a module as if the environment were active. If it fails, exit with its status."""
        variables = os.environ | {"PATH": f"{self.programs}{os.pathsep}{os.environ['PATH']}"}
        call = [self.programs / "python", "-m", *arguments]
        if status := subprocess.call(call, env=variables, **options):
            sys.exit(status)

    def install(self, *arguments: str | Path) -> None:
        quietly = ["--quiet", "--disable-pip-version-check"]
        self.run("pip", "install", *quietly, *arguments, stdout=sys.stderr)
