"""Makes the folder that the setup installs: `assemble.py PYTHON PROGRAM`.

PYTHON is conda-forge's for Windows. PROGRAM already has our packages, in Lib/site-packages.
"""

import compileall
import io
import json
import re
import shutil
import sys
import zipfile
from collections.abc import Iterable
from importlib import metadata, resources
from pathlib import Path
from py_compile import PycInvalidationMode

import pefile
from PIL import Image

UNUSED = shutil.ignore_patterns(
    *("site-packages", "__pycache__", "ensurepip", "venv", "lib2to3", "pydoc_data", "msilib", "_msi.pyd"),
    *("tkinter", "_tkinter.pyd", "idlelib", "turtle*", "test", "*_test.pyd", "_test*", "xxlimited*", "*.ico"),
)
# Windows 10 has its own, and loads no other.
C_RUNTIME = re.compile(r"api-ms-win-|ucrtbase")
LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
PUBLIC_DOMAIN = {"libsqlite"}
LAUNCHERS = {"console_scripts": ("t64.exe", "python.exe"), "gui_scripts": ("w64.exe", "pythonw.exe")}
FILE_LIST = "karmaledger-files.txt"


def add_python(python: Path, program: Path) -> set[str]:
    """Laid out as python.org's is. Returns the names of the libraries that it needed."""
    for folder in ("Lib", "DLLs"):
        shutil.copytree(python / folder, program / folder, ignore=UNUSED, dirs_exist_ok=True)
    for name in ("python.exe", "pythonw.exe"):
        shutil.copy(python / name, program)
    # With this file, Python looks nowhere else: not in the environment, the registry or the user's packages.
    paths = f"python{sys.version_info.major}{sys.version_info.minor}._pth"
    write_lines(program / paths, ["Lib", "DLLs", r"Lib\site-packages"])

    places = ((python / "Library/bin", program / "DLLs"), (python, program))
    offered = {dll.name.lower(): (dll, target) for source, target in places for dll in source.glob("*.dll")}
    binaries, needed = [*program.glob("*.exe"), *program.rglob("*.pyd"), *program.rglob("*.dll")], set()
    while binaries:
        for name in (imports_of(binaries.pop()) & offered.keys()) - needed:
            needed.add(name)
            binaries.append(Path(shutil.copy(*offered[name])))
    return needed


def imports_of(binary: Path) -> set[str]:
    with pefile.PE(binary, fast_load=True) as image:
        imports = pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]
        image.parse_data_directories([imports], import_dllnames_only=True)
        names = {entry.dll.decode().lower() for entry in getattr(image, "DIRECTORY_ENTRY_IMPORT", ())}
    return {name for name in names if not C_RUNTIME.match(name)}


def add_launchers(ours: metadata.Distribution, scripts: Path) -> None:
    """As pip makes them, except that each finds Python from its own place."""
    scripts.mkdir()
    for point in ours.entry_points:
        stub, python = LAUNCHERS[point.group]
        code = io.BytesIO()
        with zipfile.ZipFile(code, "w") as archive:
            archive.writestr("__main__.py", f"from {point.module} import {point.attr}\n{point.attr}()\n")
        start = (
            resources.files("distlib") / stub
        ).read_bytes() + f"#!<launcher_dir>\\..\\{python}\n".encode()
        (scripts / f"{point.name}.exe").write_bytes(start + code.getvalue())


def licences_of_python(python: Path, libraries: set[str]) -> dict[str, list[Path]]:
    packages = [json.loads(record.read_bytes()) for record in python.glob("conda-meta/*.json")]
    return {
        package["name"]: list(Path(package["extracted_package_dir"], "info/licenses").glob("*"))
        for package in packages
        if any(Path(file).name.lower() in libraries for file in package["files"])
        and package["name"] not in PUBLIC_DOMAIN
    }


def licences_of(package: metadata.Distribution) -> list[Path]:
    named = (
        file for file in package.files if LICENCE.search(str(file)) and not file.suffix.startswith(".py")
    )
    return [file.locate() for file in named]


def add_licences(licences: dict[str, list[Path]], folder: Path) -> None:
    for name, files in licences.items():
        if not files:
            sys.exit(f"{name} comes with no licence, so it cannot be bundled.")
        (folder / name).mkdir(parents=True)
        for number, file in enumerate(files, 1):
            target = folder / name / file.name
            shutil.copy(file, target.with_name(f"{number}-{file.name}") if target.exists() else target)


def list_files(program: Path) -> None:
    """In the order in which they are removed: the launchers first, so that nothing starts, and the folders last."""
    paths = sorted(program.rglob("*"), reverse=True)
    paths.sort(key=lambda path: (path.is_dir(), path.suffix != ".exe"))
    names = (f"{path.relative_to(program)}{'/' * path.is_dir()}".replace("/", "\\") for path in paths)
    write_lines(program / FILE_LIST, names)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), "ascii", newline="\r\n")


def assemble(python: Path, program: Path) -> None:
    site = program / "Lib/site-packages"
    packages = {package.name: package for package in metadata.distributions(path=[str(site)])}
    ours = packages.pop("karmaledger")
    # uv leaves these, which hold paths of this machine.
    shutil.rmtree(site / "bin")
    for file in (*site.glob("*.dist-info/direct_url.json"), *site.glob(".lock")):
        file.unlink()

    libraries = add_python(python, program)
    add_launchers(ours, program / "Scripts")
    shutil.copy(Path(__file__).with_name("user_path.py"), program)
    Image.open(site / "cli/web/static/icon.png").save(program / "karmaledger.ico")

    packages["distlib"] = metadata.distribution("distlib")
    licences = {name: licences_of(package) for name, package in packages.items()}
    licences |= licences_of_python(python, libraries) | {"nsis": [Path("/usr/share/doc/nsis/copyright")]}
    add_licences(licences, program / "Licences")

    # Unchecked, it is never made again, whatever dates the files are given.
    unchecked = PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(
        program / "Lib", quiet=1, workers=0, stripdir=str(program), invalidation_mode=unchecked
    ):
        sys.exit("Not every module compiles.")
    list_files(program)


if __name__ == "__main__":
    assemble(*map(Path, sys.argv[1:]))
