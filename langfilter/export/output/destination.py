"""A set's folder: it replaces only its own files, and has its card only once it is whole."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from langfilter.corpus.files import sync_file, write_json
from langfilter.errors import LangfilterError
from langfilter.export.options import Step

CARD = "README.md"
DATA = "data"
GONE = "gone.jsonl"
MANIFEST = "export.json"
REMOVED = "removed"
REPORT = "report.html"
STATE = "state.jsonl.gz"

FORMAT = "langfilter-export"
VERSION = 1

_WORK = ".langfilter-unfinished"
# From when a set of changes begins to replace its own earlier set until the export has ended.
_EARLIER_STATE = ".langfilter-earlier-state"
# They are taken away in this order, and put in place in the opposite one.
_PARTS = (CARD, DATA, GONE, STATE, REMOVED, REPORT, MANIFEST)
_OWN_PATH = re.compile(
    "|".join(map(re.escape, _PARTS))
    + rf"|{DATA}/[\w-]+(?:/part-\d+\.(?:jsonl\.gz|parquet))?"
    + rf"|{REMOVED}/(?:{'|'.join(Step)})\.jsonl\.gz"
)
_FILE_MANAGERS_FILES = (".DS_Store", "Thumbs.db")
_GIT_FILES = (".git", ".gitattributes", ".gitignore", ".cache")


@contextmanager
def drafting(
    out: Path, inputs: Sequence[Path], *, keeps_state: bool
) -> Iterator[tuple[Path, Path]]:
    """Give a folder for the new set and one for scratch files. The set then replaces ``out``.

    :param keeps_state: The new set is the changes since the one that it replaces.
    """
    for folder in inputs:
        if out.resolve().is_relative_to(folder):
            raise LangfilterError(f"{out} is inside an input folder: choose an --out beside it")
    _refuse_other_files(out)
    is_new, work = not out.exists(), out / _WORK
    draft, scratch = work / "draft", work / "scratch"
    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work / "lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise LangfilterError(
            f"{out} is in use by another langfilter: wait for it, or choose another --out"
        ) from None
    is_half_replaced = False
    try:
        for folder in (draft, scratch):
            shutil.rmtree(folder, ignore_errors=True)  # Left by a kill.
            folder.mkdir()
        yield draft, scratch
        for path in draft.rglob("*.*"):
            sync_file(path)
        _refuse_other_files(out)
        if keeps_state and not (out / _EARLIER_STATE).exists():
            sync_file(Path(shutil.copy(out / STATE, scratch / _EARLIER_STATE)))
            _move([_EARLIER_STATE], scratch, out)
        is_half_replaced = True
        _move(_PARTS, out, scratch)
        _move(_PARTS[::-1], draft, out)
        is_half_replaced = False
    finally:
        for folder in (draft, scratch):
            shutil.rmtree(folder, ignore_errors=True)
        lock.release()
        # After half a replacement, only this folder shows that the files here are ours.
        if not is_half_replaced:
            shutil.rmtree(work, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                out.rmdir()
    (out / _EARLIER_STATE).unlink(missing_ok=True)


def write_manifest(folder: Path, about: Mapping[str, Any]) -> None:
    own = {"format": FORMAT, "version": VERSION, "card_sha256": _sha256(folder / CARD)}
    write_json(folder / MANIFEST, own | dict(about))


def states_of(folder: Path) -> list[Path]:
    """Return the states in which an index may be, if it was last fed from this set.

    There are two if an export was killed at its very end: its changes may have been used, or not.
    """
    states = [folder / _EARLIER_STATE] if (folder / _EARLIER_STATE).exists() else []
    if _read_manifest(folder) and (folder / CARD).exists():
        states.append(folder / STATE)
    if not states:
        raise LangfilterError(
            f"{folder} is not a finished set: give the --out of an earlier export"
        )
    return states


def _read_manifest(folder: Path) -> dict[str, Any]:
    """Return an empty one for a folder that is not ours."""
    try:
        manifest = dict(json.loads((folder / MANIFEST).read_bytes()))
        if manifest["format"] != FORMAT:
            return {}
        is_newer = manifest["version"] > VERSION
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}
    if is_newer:
        raise LangfilterError(f"{folder} was written by a newer langfilter: upgrade langfilter")
    return manifest


def _refuse_other_files(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise LangfilterError(f"{out} is a file: choose a folder for --out")
    manifest = _read_manifest(out)
    is_ours = manifest or (out / _WORK).exists()
    for top in sorted(out.glob("*")):
        if top.name in (_WORK, _EARLIER_STATE, *_GIT_FILES):
            continue
        for path in (top, *(top.rglob("*") if is_ours and top.name in _PARTS else ())):
            is_own = is_ours and _OWN_PATH.fullmatch(path.relative_to(out).as_posix())
            if not is_own and path.name not in _FILE_MANAGERS_FILES:
                raise LangfilterError(
                    f"{out} holds other files, such as {path}: move them, or choose another --out"
                )
    if (out / CARD).exists() and _sha256(out / CARD) != manifest.get("card_sha256"):
        raise LangfilterError(
            f"{out / CARD} is not as langfilter wrote it: move it, or choose another --out"
        )


def _move(names: Sequence[str], source: Path, target: Path) -> None:
    for name in names:
        if (source / name).exists():
            (source / name).replace(target / name)


def _sha256(path: Path) -> str:
    # Git may change the line ends of a clone.
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
