"""Generates the protocol's messages from the repository's one schema, as part of each build."""
import shutil
import subprocess
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

HERE = Path(__file__).resolve().parent
SCHEMAS = HERE.parents[1] / "proto"


class BuildWithSchema(build_py):
    def run(self) -> None:
        super().run()
        if shutil.which("protoc") is None:
            raise SystemExit("building silenced needs protoc 3.21 or later; install it, as with "
                             "'apt-get install protobuf-compiler'")
        output = HERE / "src" if getattr(self, "editable_mode") else self.build_lib
        subprocess.run(["protoc", f"--python_out={output}", f"--pyi_out={output}",
                        f"--proto_path={SCHEMAS}", "silenced/v1/silenced.proto"], check=True)


setup(cmdclass={"build_py": BuildWithSchema})
