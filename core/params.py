"""Parameters, each declared once. The form, `--set`, profiles and the 参数 sheet all read the declaration.

    class LossParams(Params):
        high_pct: Annotated[float, Field(gt=0, le=100), Setting("高损阈值", "超过即为高损", unit="%")] = 10.0

Types: bool, int, float, `int | None` and `float | None` (None is 自动), str, a StrEnum with Chinese values,
tuples of str, int or float, `dict[str, float]`, and another Params class. Validators raise ValueError in Chinese.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from core.problems import InputError, Problem, Severity
from core.tables import Tables

AUTOMATIC = "自动"
_YES_NO = {"是": True, "否": False}
_SEPARATORS = re.compile(r"[,;，；、]")


@dataclass(frozen=True)
class Setting:
    """How a parameter is presented. `suggest` lists likely values of a text parameter from the loaded data."""

    label: str
    help: str = ""
    unit: str = ""
    advanced: bool = False
    suggest: Callable[[Tables], Sequence[str]] | None = None


@dataclass(frozen=True, eq=False)
class Spec:
    """One parameter's declaration, taken apart."""

    name: str
    setting: Setting
    type: Any  # without `| None`; `tuple` and `dict` without their item types
    optional: bool
    default: Any
    bounds: Mapping[str, float]  # any of ge, gt, le and lt

    @property
    def label(self) -> str:
        return f"{self.setting.label}({self.setting.unit})" if self.setting.unit else self.setting.label

    @property
    def is_group(self) -> bool:
        return issubclass(self.type, Params)

    def parse(self, text: str) -> Any:
        """Typed text as something that pydantic can validate."""
        text = text.strip()
        items = [item.strip() for item in _SEPARATORS.split(text) if item.strip()]
        if self.optional and text.lower() in ("", AUTOMATIC, "auto", "none"):
            return None
        if self.type is tuple:
            return items
        if self.type is dict:
            pairs = (item.replace("＝", "=").rpartition("=") for item in items)
            return {name.strip(): _narrow(value) if name else "?" for name, _, value in pairs}
        if issubclass(self.type, StrEnum):
            return self.type.__members__.get(text.upper(), text)
        if self.type is bool:
            return _YES_NO.get(text, text)
        return text if self.type is str else _narrow(text).removesuffix(self.setting.unit).strip()

    def allowed(self) -> str:
        """What a valid value looks like."""
        if issubclass(self.type, StrEnum):
            return "、".join(self.type) + " 之一"
        words = {"ge": "不小于", "gt": "大于", "le": "不大于", "lt": "小于"}
        limits = "且".join(f"{words[name]} {to_text(value)} " for name, value in self.bounds.items())
        kinds = {
            bool: "“是”或“否”",
            int: "整数",
            float: "数",
            tuple: "用分号隔开的若干项",
            dict: "“名称=数值”，多项用分号隔开",
        }
        return f"{limits}{'的' if limits else ''}{kinds.get(self.type, '文字')}"


class Params(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    @cache
    def specs(cls) -> tuple[Spec, ...]:
        return tuple(_spec(name, info) for name, info in cls.model_fields.items())

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Parameters from values or typed text, or an InputError that names every bad one."""
        try:
            return cls.model_validate(cls._parsed(values))
        except ValidationError as error:
            raise InputError(*dict.fromkeys(cls._explain(detail) for detail in error.errors())) from error

    def rows(self) -> Iterator[tuple[str, str, str]]:
        """Label, name and value of every parameter."""
        for spec in self.specs():
            value = getattr(self, spec.name)
            if spec.is_group:
                for label, name, text in value.rows():
                    yield f"{spec.label}：{label}", f"{spec.name}.{name}", text
            else:
                yield spec.label, spec.name, to_text(value)

    @classmethod
    def _parsed(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        parsed = dict(values)
        for spec in cls.specs():
            value = parsed.get(spec.name)
            if spec.is_group and isinstance(value, Mapping):
                parsed[spec.name] = spec.type._parsed(value)
            elif isinstance(value, str) and not spec.is_group:
                parsed[spec.name] = spec.parse(value)
        return parsed

    @classmethod
    def _explain(cls, detail: ErrorDetails, depth: int = 0) -> Problem:
        specs = {spec.name: spec for spec in cls.specs()}
        name = str(detail["loc"][depth]) if len(detail["loc"]) > depth else ""
        spec = specs.get(name)
        if spec and spec.is_group and (len(detail["loc"]) > depth + 1 or detail["type"] == "value_error"):
            return spec.type._explain(detail, depth + 1)
        place = f"参数“{spec.setting.label}”（{name}）" if spec else ""
        if detail["type"] == "value_error":
            return Problem(str(detail["ctx"]["error"]), severity=Severity.ERROR, place=place)
        if spec is None:
            meant = [f"{key}.{name}" for key, each in specs.items() if each.is_group and name in each.type.model_fields]
            remedy = f"请写成 {' 或 '.join(meant)}" if meant else f"可用的参数：{'、'.join(specs)}"
            return Problem(f"没有名为“{name}”的参数", remedy, Severity.ERROR)
        return Problem(f"不能取“{to_text(detail['input'])}”", f"应为{spec.allowed()}", Severity.ERROR, place=place)


def to_text(value: Any) -> str:
    """A value as users read it. `Spec.parse` reads it back."""
    match value:
        case None:
            return AUTOMATIC
        case bool():
            return "是" if value else "否"
        case float():
            return f"{value:.12g}"
        case tuple() | list():
            return "; ".join(map(to_text, value))
        case dict():
            return "; ".join(f"{name}={to_text(item)}" for name, item in value.items())
    return str(value)


def _narrow(text: str) -> str:
    """Chinese input methods type full-width digits and 。 for the decimal point."""
    return unicodedata.normalize("NFKC", text).replace("。", ".").strip()


def _spec(name: str, info: FieldInfo) -> Spec:
    is_union = get_origin(info.annotation) in (Union, UnionType)
    options = get_args(info.annotation) if is_union else (info.annotation,)
    (annotation,) = (option for option in options if option is not NoneType)
    (setting,) = (item for item in info.metadata if isinstance(item, Setting))
    bounds = {
        bound: getattr(item, bound)
        for bound in ("ge", "gt", "le", "lt")
        for item in info.metadata
        if getattr(item, bound, None) is not None
    }
    default = info.get_default(call_default_factory=True)
    return Spec(name, setting, get_origin(annotation) or annotation, NoneType in options, default, bounds)
