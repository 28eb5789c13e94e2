"""Where a workbook may be saved."""

from collections.abc import Iterable
from pathlib import Path

from core.files import check_writable, legal_name
from core.problems import refusal


def check_target(target: Path, inputs: Iterable[Path]) -> None:
    """Refuse a target that is no workbook, cannot be written, or is one of the user's data files."""
    if target.suffix.lower() != ".xlsx":
        raise refusal("结果只能保存为 Excel 工作簿", "文件名请以 .xlsx 结尾", file=str(target))
    check_writable(target)
    if target.exists() and any(path.exists() and path.samefile(target) for path in inputs):
        raise refusal("这是导入的数据文件，不能被结果覆盖", "请换一个文件名", file=str(target))


def part_paths(target: Path, names: Iterable[str]) -> list[Path]:
    """A distinct file beside the target for each of a result's parts."""
    taken: set[str] = set()
    stems = (unique_name(legal_name(name), taken) for name in names)
    return [target.with_name(f"{target.stem}-{stem}.xlsx") for stem in stems]


def unique_name(name: str, taken: set[str]) -> str:
    """`name`, `name(2)`, ... ignoring case, as Windows and Excel do. It is added to `taken`."""
    candidate, number = name, 1
    while candidate.casefold() in taken:
        number += 1
        candidate = f"{name}({number})"
    taken.add(candidate.casefold())
    return candidate
