from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Option

from langfilter.archives.inputs import find_inputs
from langfilter.archives.texts import read_documents
from langfilter.cli.options import BaseUrl, Inputs
from langfilter.cli.terminal import listed, show_table, warn
from langfilter.detection.mongolian.profile import FORMAT
from langfilter.detection.mongolian.training import ADVISED_WORDS, DEFAULT_N, count_words
from langfilter.detection.mongolian.words import WRITINGS, Writing
from langfilter.errors import LangfilterError
from langfilter.languages import parse_languages

EXAMPLE = "langfilter train out/ --lang mn-Mong --out profile.json"

_SHOWN_WORDS = 20
_WORTH_A_REMARK = 0.02  # The share of the words that are in another script or form.


def run(
    names: Inputs,
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="The profile.")] = Path(
        "profile.json"
    ),
    language: Annotated[
        str, Option("--lang", metavar="LANG", help="mn-Mong, mn-Cyrl, or mn for the commoner one.")
    ] = "mn",
    form: Annotated[
        str | None,
        Option(metavar="FORM", help="unicode (with Menksoft) or zcode. Default: the commoner one."),
    ] = None,
    n: Annotated[int, Option("--top", "-n", min=1, help="N: the words to keep.")] = DEFAULT_N,
    base_url: BaseUrl = None,
) -> None:
    wanted = _writings(language, form)
    _check_target(out)
    inputs = [each for name in names for each in find_inputs(name, base_url)]
    skipped: Counter[str] = Counter()
    counts = count_words(read_documents(inputs, skipped))
    chosen = max((counts[writing] for writing in wanted), key=lambda count: count.words)
    if not chosen.words:
        scripts = " or ".join(writing.name for writing in wanted)
        raise LangfilterError(f"the input holds no words in {scripts}: check the files and --lang")
    profile = chosen.profile(n)
    profile.save(out)

    show_table(
        None,
        [
            ("Profile", f"{out}, for {chosen.writing.name}"),
            ("Words read", f"{chosen.words:,}"),
            ("Documents read", f"{chosen.documents:,}"),
            ("N", f"{len(profile.weights):,}"),
            ("S1", f"{profile.s1:.4f}"),
            ("Threshold", f"{profile.threshold:.4f}"),
            ("Top words", " ".join(islice(profile.weights, _SHOWN_WORDS))),
        ],
    )
    if skipped:
        warn(f"Skipped: {listed(skipped.most_common())}.")
    for writing in wanted:
        if writing != chosen.writing and counts[writing].words > _WORTH_A_REMARK * chosen.words:
            warn(
                f"Left out {counts[writing].words:,} words in {writing.name}. For their profile, "
                f"give --lang {writing.language} --form {writing.form} and another --out."
            )
    if chosen.words < ADVISED_WORDS:
        warn(
            f"Warning: {chosen.words:,} words are fewer than the {ADVISED_WORDS:,} that the method "
            "asks for, so this profile may miss Mongolian on other subjects."
        )


def _writings(language: str, form: str | None) -> list[Writing]:
    languages = parse_languages(language)
    form = (form or "").lower().replace("menksoft", "unicode")  # They share a profile.
    if found := [w for w in WRITINGS if w.language in languages and form in ("", w.form)]:
        return found
    raise LangfilterError(
        "profiles are for Mongolian: give --lang mn-Mong (--form unicode or zcode) or mn-Cyrl"
    )


def _check_target(out: Path) -> None:
    """Find a mistake in --out before hours of reading."""
    if not out.parent.is_dir():
        raise LangfilterError(f"the folder {out.parent} does not exist: choose another --out")
    if out.is_dir():
        raise LangfilterError(f"{out} is a folder: give --out a file name")
    if out.is_file() and out.stat().st_size:
        with out.open("rb") as file:
            if FORMAT.encode() not in file.read(1024):
                raise LangfilterError(f"{out} exists and is not a profile: choose another --out")
