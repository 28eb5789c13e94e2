"""What was wrong with the input, where, and what to do about it."""

from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    ERROR = "错误"
    WARNING = "警告"
    NOTE = "提示"


@dataclass(frozen=True)
class Problem:
    """One finding. `place` names rows, a column or objects; `count` is how many it covers."""

    message: str
    remedy: str = ""
    severity: Severity = Severity.WARNING
    file: str = ""
    sheet: str = ""
    place: str = ""
    count: int | None = None

    def __str__(self) -> str:
        where = "，".join(part for part in (self.file, self.sheet, self.place) if part)
        sentences = "".join(f"{part.rstrip('。')}。" for part in (self.message, self.remedy) if part)
        return f"{where}：{sentences}" if where else sentences


class InputError(Exception):
    """Something the user can mend. It is shown as a message, never as a traceback."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


def refusal(message: str, remedy: str = "", *, file: str = "", sheet: str = "", place: str = "") -> InputError:
    """The error for a single problem: `raise refusal(...)`."""
    return InputError(Problem(message, remedy, Severity.ERROR, file, sheet, place))
