"""What a project holds. Imports without pandas."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from core.profile import Profile
from core.result import Result
from core.tables import Tables

if TYPE_CHECKING:
    from core.importing.workspace import Workspace

SUFFIX = ".gsproj"


@dataclass(frozen=True, eq=False)
class Outcome:
    """A result with the data that it was made from, so that its details stay true after more is loaded."""

    result: Result
    tables: Tables


@dataclass(frozen=True, eq=False)
class Project:
    workspace: Workspace | None = None
    profile: Profile = field(default_factory=Profile)
    outcomes: Mapping[str, Outcome] = field(default_factory=dict)  # by analysis key
