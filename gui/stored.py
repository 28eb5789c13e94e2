"""What the window keeps in the user's folder between sittings: parameters, adopted models and recent projects."""

import json
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from core.files import replacing, user_folder
from core.logs import log
from core.model import SUFFIX, Model, load_model, save_model
from core.problems import InputError
from core.profile import Profile, load_profile, save_profile

_RECENT_FORMAT = 1
_MOST_RECENT = 8


def restore() -> tuple[Profile, dict[str, Model], list[str]]:
    """The parameters, the models by kind, and a message for each file that could not be read."""
    profile, models, problems = Profile(), {}, []
    for path in (*user_folder().glob("settings.json"), *sorted(user_folder().glob(f"models/*{SUFFIX}"))):
        try:
            if path.suffix == SUFFIX:
                model = load_model(path)
                models[model.kind] = model
            else:
                profile = load_profile(path)
        except InputError as error:
            problems.append(f"{error}本次改用默认设置，原文件保留在 {user_folder() / 'earlier'}。")
            _set_aside(path)
    return profile, models, problems


def keep_profile(profile: Profile) -> None:
    try:
        save_profile(profile, _folder() / "settings.json")
    except InputError as error:
        log.warning("Settings not kept: %s", error)


def keep_model(kind: str, model: Model | None) -> Model | None:
    """The model that it displaces is set aside, not deleted: it may have taken a season's field checks."""
    path = _folder("models") / f"{kind}{SUFFIX}"
    _set_aside(path)
    if model is None:
        return None
    save_model(model, path)
    return replace(model, name=model.name or path.name)


def recent() -> list[Path]:
    """The latest first. A list that cannot be read is only a lost convenience."""
    try:
        return [Path(name) for name in json.loads((user_folder() / "recent.json").read_bytes())["projects"]]
    except (OSError, ValueError, KeyError, TypeError):
        return []


def note_recent(path: Path) -> None:
    names = [str(each) for each in dict.fromkeys([path.resolve(), *recent()])][:_MOST_RECENT]
    with suppress(InputError), replacing(_folder() / "recent.json") as stream:
        stream.write(json.dumps({"format": _RECENT_FORMAT, "projects": names}).encode())


def _folder(name: str = "") -> Path:
    folder = user_folder() / name
    # Saving into it then explains the failure.
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def _set_aside(path: Path) -> None:
    with suppress(OSError):
        path.rename(_folder("earlier") / f"{path.stem}-{datetime.now():%Y%m%d-%H%M%S-%f}{path.suffix}")
