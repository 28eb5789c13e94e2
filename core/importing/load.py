"""Loading for the command line, where nobody is at hand to look at what was left out."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from core.importing.workspace import Workspace, accept_joins, add_paths, with_rejected
from core.problems import InputError, Problem, Severity, refusal
from core.progress import Progress
from core.tables import Tables


def load_tables(paths: Iterable[Path | str], progress: Progress, join_zeros: bool = False) -> Tables:
    return load_workspace(paths, progress, join_zeros).tables


def load_workspace(paths: Iterable[Path | str], progress: Progress, join_zeros: bool = False) -> Workspace:
    """A file that is named must be usable. One that only lies in a named folder is listed among the problems."""
    named = {Path(path).resolve(): None for path in paths}
    workspace = add_paths(Workspace(), named, progress, previews=False)
    rejected = workspace.rejected
    used = {part.source.path for part in workspace.parts if part.is_used}
    unused = [source for source in workspace.sources if source.path not in used and (source.path in named or not used)]
    names = {text for path in named for text in (path.name, str(path))}
    errors: list[Problem] = [problem for problem in rejected if problem.file in names or not used]
    errors += [replace(problem, severity=Severity.ERROR) for source in unused for problem in source.problems]
    # What remains at this severity is a choice between files, such as two plants, that only the user can make.
    own = {*rejected, *(problem for part in workspace.parts for problem in part.source.problems)}
    errors += [problem for problem in workspace.tables.errors if problem not in own]
    if errors:
        raise InputError(*errors)
    if not used:
        raise refusal("没有可以读取的文件", "请给出 Excel 或 CSV 文件，或存放它们的文件夹")
    if join_zeros and workspace.offers:
        return with_rejected(accept_joins(workspace, workspace.offers, progress.part(1, 1)), rejected)
    return workspace
