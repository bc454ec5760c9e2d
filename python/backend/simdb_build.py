"""Builds the package for pip, as PEP 517 asks, with nothing but Python and Go.

The wheel holds the Python files, the built-in model and a static simdb-shell. GOOS and GOARCH choose another platform.
"""

import base64
import hashlib
import io
import os
import shutil
import subprocess
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NAME = f"{PROJECT['name']}-{PROJECT['version']}"

# A static program needs no C library, so one wheel serves both. The version of macOS is the oldest that Go supports.
PLATFORMS = {
    "linux/amd64": ["manylinux_2_17_x86_64", "musllinux_1_1_x86_64"],
    "linux/arm64": ["manylinux_2_17_aarch64", "musllinux_1_1_aarch64"],
    "darwin/amd64": ["macosx_12_0_x86_64"],
    "darwin/arm64": ["macosx_12_0_arm64"],
    "windows/amd64": ["win_amd64"],
    "windows/arm64": ["win_arm64"],
}


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    target = "/".join(_go("env", "GOOS", "GOARCH").split())
    if target not in PLATFORMS:
        raise SystemExit(f"there is no wheel for {target}, but for {', '.join(PLATFORMS)}")
    shell = "simdb/simdb-shell" + ".exe" * target.startswith("windows")
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "shell")
        _go("build", "-trimpath", f"-ldflags=-s -w -X main.version=v{PROJECT['version']}", "-o", str(program), "./tools/simdb-shell")
        files = {shell: program.read_bytes()}
    package = ROOT / "python" / "simdb"
    files |= {f"simdb/{path.name}": path.read_bytes() for path in [*sorted(package.glob("*.py")), package / "py.typed"]}
    files["simdb/molecules.model"] = (ROOT / "builtin" / "molecules.model").read_bytes()  # a checkout may have no links

    info, platforms = f"{NAME}.dist-info", PLATFORMS[target]
    tags = [f"Tag: py3-none-{platform}" for platform in platforms]
    files[f"{info}/WHEEL"] = _lines("Wheel-Version: 1.0", "Generator: simdb_build", "Root-Is-Purelib: false", *tags)
    files[f"{info}/METADATA"] = _metadata()
    files[f"{info}/licenses/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/entry_points.txt"] = _lines("[console_scripts]", *(f"{name} = {entry}" for name, entry in PROJECT["scripts"].items()))
    files[f"{info}/RECORD"] = _lines(*(f"{name},sha256={_digest(data)},{len(data)}" for name, data in files.items()), f"{info}/RECORD,,")

    wheel = f"{NAME}-py3-none-{'.'.join(platforms)}.whl"
    with zipfile.ZipFile(Path(wheel_directory, wheel), "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)  # which has a fixed date, so that a build can be repeated
            member.create_system, member.external_attr = 3, (0o100755 if name == shell else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return wheel


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Packs the files that git tracks."""
    tracked = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    with tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as archive:
        for name in filter(None, tracked.split("\0")):
            archive.add(ROOT / name, f"{NAME}/{name}")
        member = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        member.size = len(_metadata())
        archive.addfile(member, io.BytesIO(_metadata()))
    return f"{NAME}.tar.gz"


def _go(*arguments: str) -> str:
    if not shutil.which("go"):
        raise SystemExit("building simdb needs Go on the PATH; a wheel that is built already needs none")
    environment = {**os.environ, "CGO_ENABLED": "0"}
    return subprocess.run(["go", *arguments], cwd=ROOT, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def _metadata() -> bytes:
    extras = PROJECT["optional-dependencies"]
    return _lines(
        "Metadata-Version: 2.4",
        f"Name: {PROJECT['name']}",
        f"Version: {PROJECT['version']}",
        f"Summary: {PROJECT['description']}",
        f"License-Expression: {PROJECT['license']}",
        "License-File: LICENSE",
        f"Requires-Python: {PROJECT['requires-python']}",
        *(f"Provides-Extra: {extra}" for extra in extras),
        *(f'Requires-Dist: {package}; extra == "{extra}"' for extra, packages in extras.items() for package in packages),
        "Description-Content-Type: text/markdown",
        "",
        (ROOT / PROJECT["readme"]).read_text("utf-8"),
    )


def _lines(*lines: str) -> bytes:
    return "".join(line + "\n" for line in lines).encode()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
