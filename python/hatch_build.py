"""Builds the wheel: the Go program, and the methods that it describes.

pip builds the program with this machine's Go. `make dist` has built it already, perhaps for another system, and sets:

    SALIENT_WHEEL_PROGRAM   the program's path
    SALIENT_WHEEL_TARGET    its system, as in linux/amd64
    SALIENT_WHEEL_VERSION   the release's name
    SALIENT_WHEEL_NOTICES   the file with the licences of all that the program holds
"""

import json
import os
import re
import runpy
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import platform_tags

ROOT = Path(__file__).parent.parent

# The program uses no C library, so one Linux wheel suits glibc and musl. Go needs macOS 12.
PLATFORMS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class Version(MetadataHookInterface):
    """Names the wheel after the release, which is by default the newest in CHANGELOG.md."""

    def update(self, metadata: dict[str, Any]) -> None:
        releases = re.findall(r"^## (\d\S*)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"), re.MULTILINE)
        metadata["version"] = os.environ.get("SALIENT_WHEEL_VERSION", releases[0])


class Program(BuildHookInterface):  # type: ignore[type-arg]  # its parameters differ between versions of hatchling
    """Adds the program and the methods to the wheel."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        folder = Path(self.scratch.name)
        if "SALIENT_WHEEL_PROGRAM" in os.environ:
            program = Path(os.environ["SALIENT_WHEEL_PROGRAM"])
            platform = PLATFORMS[os.environ["SALIENT_WHEEL_TARGET"]]
            description = go("run", "./cmd/salient", "pipe", "--describe")
            build_data["extra_metadata"][os.environ["SALIENT_WHEEL_NOTICES"]] = "NOTICES.txt"
        else:
            program = folder / ("salient.exe" if os.name == "nt" else "salient")
            platform = next(iter(platform_tags()))
            go("build", "-ldflags", "-s -w", "-o", str(program), "./cmd/salient")
            description = subprocess.check_output([program, "pipe", "--describe"])
        build_data["tag"] = f"py3-none-{platform}"
        build_data["pure_python"] = False
        build_data["shared_scripts"][str(program)] = program.name

        generate = runpy.run_path(str(ROOT / "python/generate.py"))["generate"]
        for name, source in generate(json.loads(description)).items():
            if version == "editable":  # the package is then imported from the clone
                (ROOT / "python/salient" / name).write_text(source, encoding="utf-8")
            else:
                (folder / name).write_text(source, encoding="utf-8")
                build_data["force_include"][str(folder / name)] = f"salient/{name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()


def go(command: str, *arguments: str) -> bytes:
    """Runs a command of Go's for this machine, and returns what it prints."""
    if shutil.which("go") is None:
        raise SystemExit(
            "building salient-search from its source needs Go, and there is no go on the PATH; "
            "install it from https://go.dev/dl/, or install a wheel that `make dist` has built"
        )
    environment = {name: value for name, value in os.environ.items() if name not in ("GOOS", "GOARCH")}
    environment["CGO_ENABLED"] = "0"
    return subprocess.check_output(["go", command, "-trimpath", *arguments], cwd=ROOT, env=environment)
