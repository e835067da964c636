"""The file that says what an output folder is."""

import json
from pathlib import Path

from langfilter.corpus.files import write_json
from langfilter.errors import LangfilterError

MANIFEST = "manifest.json"
SUMMARY = "summary.json"
SHARDS = "corpus"
FORMAT = "langfilter-corpus"
VERSION = 3


def is_output_folder(folder: Path) -> bool:
    path = folder / MANIFEST
    return path.is_file() and FORMAT.encode() in path.read_bytes()


def read_languages(folder: Path) -> frozenset[str]:
    """Check a folder's format, and return the languages that it collects."""
    if not is_output_folder(folder):
        raise LangfilterError(f"{folder} is not the --out folder of a crawl or filter run")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        is_newer, languages = manifest["version"] > VERSION, frozenset(manifest["languages"])
    except (ValueError, KeyError, TypeError) as error:
        raise LangfilterError(f"{folder / MANIFEST} is damaged ({error}): restore it") from None
    if is_newer:
        raise LangfilterError(
            f"{folder} has format version {manifest['version']}, newer than this langfilter's "
            f"{VERSION}: upgrade langfilter"
        )
    return languages


def claim_folder(folder: Path, languages: frozenset[str]) -> None:
    """Write the manifest, unless the folder holds other languages or another program's files.

    It gets today's version before anything else changes, so that an older langfilter cannot
    add to a folder whose upgrade has begun.
    """
    if not is_output_folder(folder):
        for path in (folder / MANIFEST, folder / SUMMARY, *folder.glob(f"{SHARDS}/*")):
            if path.exists():
                raise LangfilterError(f"{path} is not langfilter's own: choose another --out")
    elif (found := read_languages(folder)) != languages:
        raise LangfilterError(
            f"{folder} collects other languages ({', '.join(sorted(found))}): "
            "give the same --lang, or another --out"
        )
    manifest = {"format": FORMAT, "version": VERSION, "languages": sorted(languages)}
    write_json(folder / MANIFEST, manifest, sync=True)
