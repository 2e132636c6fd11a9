"""Installs the package as a user would, but offline and into a scratch folder."""
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def install(folder):
    """Returns the folder to import it from. pip builds in the source tree, so it gets a copy."""
    litter = shutil.ignore_patterns("build", "*.egg-info", "silenced_pb2.*", "__pycache__")
    for part in ("clients/python", "proto/silenced"):
        shutil.copytree(ROOT / part, folder / "source" / part, ignore=litter)
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps",
                    "--no-build-isolation", "--no-cache-dir", "--root-user-action=ignore",
                    "--target", folder / "site", folder / "source/clients/python"], check=True)
    return folder / "site"
