# PyInstaller's recipe, which build.py runs: two commands that share one folder of libraries.
import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import contents
import icons
import notices

if missing := [module for module in contents.ON_DEMAND if not find_spec(module)]:
    sys.exit(f"{missing[0]} is not installed. Build with `--group packaging`.")

work = Path(workpath)
analysis = Analysis(
    ["launcher.py"],
    hiddenimports=[
        *collect_submodules("mojiscope", contents.is_run),
        *collect_submodules("mutagen"),
        *contents.ON_DEMAND,
    ],
    datas=[
        *collect_data_files("mojiscope.resources"),
        *collect_data_files("mojiscope.manual"),
        *collect_data_files("anyascii"),
        *collect_data_files("pdfminer"),
        *copy_metadata("mojiscope"),
    ],
    excludes=contents.UNUSED_MODULES,
)
binaries, datas = contents.needed(analysis.binaries, analysis.datas)
notices.write(work / "licences", analysis.pure, binaries)

code = PYZ(analysis.pure)
icon = None if sys.platform == "linux" else str(icons.write(work))
commands = [
    EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, console in [("mojiscope", True), ("mojiscope-window", False)]
]
folder = COLLECT(*commands, binaries, datas, name="mojiscope", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="mojiscope.app",
        icon=icon,
        version=version("mojiscope"),
        info_plist={"CFBundleExecutable": "mojiscope-window", "LSBackgroundOnly": False},
    )
