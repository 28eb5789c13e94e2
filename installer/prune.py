"""Removes from the runtime what the program never loads."""

from pathlib import Path

from installer.host import files_under, remove

_UNUSED = (
    "**/__pycache__",
    *(f"**/*.{suffix}" for suffix in ("a", "c", "cpp", "cu", "h", "hpp", "lib", "pdb", "pxd", "pxi", "pyi", "pyx")),
    *("DLLs/_test*", "DLLs/_ctypes_test.pyd", "DLLs/_msi.pyd", "DLLs/_tkinter.pyd", "DLLs/xxlimited*", "DLLs/*.ico"),
    *(f"Lib/{name}" for name in ("distutils", "ensurepip", "idlelib", "lib2to3", "msilib", "pydoc_data", "test")),
    *(f"Lib/{name}" for name in ("tkinter", "turtle.py", "turtledemo", "venv", "ctypes/test", "unittest/test")),
    *("vcamp140.dll", "vccorlib140.dll"),
)
_UNUSED_IN_PACKAGES = (
    *("bin", "share", "distlib*", "**/tests", "*/conftest.py", "*/*.whl"),
    *("numpy/distutils", "pyqtgraph/examples", "torch/include", "torch/share", "torch/bin/*.exe"),
    # It is in a later Python's syntax, and would not compile.
    "torch/testing/_internal/py312_intrinsics.py",
    # It needs Intel's TBB, which is not shipped; numba has two other thread pools.
    "numba/np/ufunc/tbbpool*",
    # The older VC++ runtime that Qt brings stops torch from loading.
    *("shiboken6/concrt*", "shiboken6/msvcp*", "shiboken6/vc*"),
)
# Qt is cut down to a list, because the wheel also holds tools and modules that are under the GPL alone.
# pyqtgraph imports the OpenGL, Svg and Test modules even where it does not use them.
QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test")
_QT_KEPT = (
    *("__init__.py", "_config.py", "_git_pyside_version.py", "support/*.py", "pyside6.abi3.dll"),
    *(f"Qt{module}.pyd" for module in QT_MODULES),
    *(f"Qt6{module}.dll" for module in QT_MODULES),
    *("plugins/platforms/qwindows.dll", "plugins/iconengines/qsvgicon.dll", "plugins/imageformats/qsvg.dll"),
    "translations/qtbase_zh_CN.qm",
)


def prune(python: Path) -> None:
    packages = python / "Lib/site-packages"
    for folder, patterns in ((packages, _UNUSED_IN_PACKAGES), (python, _UNUSED)):
        for pattern in patterns:
            for path in list(folder.glob(pattern)):
                remove(path)
    kept = {path for pattern in _QT_KEPT for path in (packages / "PySide6").glob(pattern)}
    # The licences are gathered elsewhere: some of torch's have paths too long for Windows.
    kept.update(packages.glob("*.dist-info/METADATA"))
    for folder in (packages / "PySide6", *packages.glob("*.dist-info")):
        for path in set(files_under(folder)) - kept:
            path.unlink()
    for folder in sorted(python.rglob("*"), reverse=True):
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
