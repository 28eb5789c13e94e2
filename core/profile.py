"""Saved parameter values for all analyses."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from core.analysis import Analysis
from core.files import replacing
from core.params import Params
from core.problems import refusal

FORMAT_VERSION = 1
P = TypeVar("P", bound=Params)


class _Stored(BaseModel, defer_build=True):
    format: int
    analyses: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Profile:
    """Values by analysis key and parameter name. What is absent takes its default."""

    analyses: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def with_values(self, key: str, values: Mapping[str, Any]) -> "Profile":
        return Profile({**self.analyses, key: values})

    def params(self, analysis: Analysis[P], *overrides: Mapping[str, Any]) -> P:
        """A group of parameters is named after an analysis, and takes that analysis's values."""
        groups = {spec.name: self.analyses.get(spec.name, {}) for spec in analysis.params.specs() if spec.is_group}
        values = {**self.analyses.get(analysis.key, {}), **groups}
        for override in overrides:
            for name, value in override.items():
                values[name] = {**values[name], **value} if name in groups and isinstance(value, Mapping) else value
        return analysis.params.checked(values)


def save_profile(profile: Profile, path: Path) -> None:
    stored = {"format": FORMAT_VERSION, "analyses": profile.analyses}
    with replacing(path) as stream:
        stream.write(json.dumps(stored, ensure_ascii=False, indent=2).encode())


def load_profile(path: Path) -> Profile:
    try:
        # Given bytes, json also accepts the byte-order marks that Notepad adds.
        stored = _Stored.model_validate(json.loads(path.read_bytes()))
    except OSError as error:
        raise refusal("找不到或无法读取参数方案", "请检查文件位置", file=str(path)) from error
    except (ValidationError, ValueError) as error:
        raise refusal("不是本程序保存的参数方案，或文件已损坏", "请在“参数”页重新保存", file=path.name) from error
    if stored.format > FORMAT_VERSION:
        raise refusal("参数方案由更新版本的程序保存", "请升级程序", file=path.name)
    return Profile(stored.analyses)
