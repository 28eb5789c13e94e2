"""Gathers the licence of everything shipped: a file for each component, and an index in Chinese."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import Distribution, distributions
from pathlib import Path

from installer.host import ROOT, files_under

INDEX = "第三方许可.txt"
_LICENCE_FILE = re.compile(r"(?i)(^|/)(licen[cs]es/|[^/]*(licen[cs]e|copying|notice)[^/]*$)|essentials.*\.spdx$")
# Qt's wheels carry only the commercial terms. The LGPL is written as additions to the GPL's text, so both go in.
_LGPL = (Path("/usr/share/common-licenses/LGPL-3"), Path("/usr/share/common-licenses/GPL-3"))
_QT = ("pyside6_essentials", "shiboken6")
_PREFACE = """\
配网智析使用下列第三方组件。各组件的许可全文和版权声明在本文件夹的同名文件中。

Qt 和 Qt for Python（PySide6、Shiboken6）版权归 The Qt Company Ltd. 及其他贡献者所有，按 GNU LGPL 第 3 版使用，
未作修改，动态链接。您可以用接口兼容的版本替换 python\\Lib\\site-packages 下的 PySide6 和 shiboken6，
也可以为调试这种替换而进行逆向工程。源代码见 https://download.qt.io/official_releases/ 的 qt 和 QtForPython。
安装程序用 NSIS（zlib/libpng 许可）制作。
"""


@dataclass(frozen=True)
class Component:
    name: str
    version: str
    licence: str
    texts: Sequence[Path]


def of_conda(record: dict[str, str]) -> Component:
    texts = files_under(Path(record["extracted_package_dir"], "info/licenses"))
    plain = [path for path in texts if path.suffix.lower() not in (".docx", ".rtf")]
    # SQLite is in the public domain, and its package has no text.
    return Component(record["name"], record["version"], record["license"], plain)


def of_wheels(packages: Path) -> list[Component]:
    return [_of_wheel(each) for each in distributions(path=[str(packages)])]


def is_gpl_only(licence: str) -> bool:
    """Whether an SPDX expression or a classifier leaves no choice but the GPL."""
    return all(re.search(r"\bA?GPL(?![-\w.]* WITH)", choice) for choice in licence.split(" OR "))


def write_licences(components: Iterable[Component], folder: Path) -> None:
    font = Component("GridSight-Sans-font", "", "OFL-1.1", [ROOT / "resources/fonts/OFL.txt"])
    ordered = sorted([*components, font], key=lambda each: each.name.lower())
    if refused := [each.name for each in ordered if is_gpl_only(each.licence)]:
        sys.exit(f"Under the GPL, so not to be shipped: {', '.join(refused)}")
    folder.mkdir()
    for each in ordered:
        texts = [f"===== {path.name} =====\n{path.read_text('utf-8', 'replace')}" for path in each.texts]
        _write(folder / f"{each.name}.txt", [f"{each.name} {each.version}", each.licence, "", *texts])
    _write(folder / INDEX, [_PREFACE, *(f"{each.name:24}{each.version:16}{each.licence}" for each in ordered)])


def _of_wheel(wheel: Distribution) -> Component:
    names = [str(file) for file in wheel.files or () if file.suffix not in (".py", ".pyi")]
    texts = [Path(str(wheel.locate_file(name))) for name in names if _LICENCE_FILE.search(name)]
    if wheel.name.lower() in _QT:
        bills = [path for path in texts if path.suffix == ".spdx" and "tools" not in path.name]
        return Component(wheel.name, wheel.version, "LGPL-3.0-only", [*_LGPL, *bills])
    if not texts:
        sys.exit(f"{wheel.name} comes with no licence text.")
    classifiers = [each for each in wheel.metadata.get_all("Classifier") or () if each.startswith("License ::")]
    stated = [
        *(wheel.metadata.get_all("License-Expression") or ()),
        " OR ".join(each.rpartition(":: ")[2] for each in classifiers),
        *(text.partition("\n")[0] for text in wheel.metadata.get_all("License") or ()),
    ]
    return Component(wheel.name, wheel.version, next(filter(None, stated), "见许可全文"), texts)


def _write(path: Path, lines: Iterable[str]) -> None:
    path.write_text("\n".join([*lines, ""]), encoding="utf-8-sig", newline="\r\n")
