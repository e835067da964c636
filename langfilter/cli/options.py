"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

_JUDGING = "Judging"

Languages = Annotated[
    list[str],
    Option("--lang", metavar="LANG", help="ja, mn, mn-Mong or mn-Cyrl. Repeat it, or use commas."),
]
Out = Annotated[Path, Option("--out", "-o", metavar="DIR", help="The output folder.")]
ShardSize = Annotated[str, Option(metavar="SIZE", help="The largest size of a corpus file.")]
AllowPrivate = Annotated[
    bool, Option("--allow-private", help="Let links and redirects lead to private addresses.")
]
Insecure = Annotated[bool, Option("--insecure", help="Do not verify certificates.")]
ContentType = Annotated[
    str | None, Option(metavar="HEADER", help="The Content-Type that a file was served with.")
]
MinConfidence = Annotated[
    float | None,
    Option(help="Refuse a language found with less confidence (0 to 1).", rich_help_panel=_JUDGING),
]
JapaneseThreshold = Annotated[
    float | None, Option(help="Prior + ratio must exceed it (default 1).", rich_help_panel=_JUDGING)
]
MongolianThreshold = Annotated[
    float | None,
    Option(help="The largest S1 - S2 (default: each profile's own).", rich_help_panel=_JUDGING),
]
JapaneseMethod = Annotated[
    str | None, Option(metavar="METHOD", help="default or published.", rich_help_panel=_JUDGING)
]
Profiles = Annotated[
    list[Path] | None,
    Option("--profile", metavar="FILE", help="From langfilter train.", rich_help_panel=_JUDGING),
]


def detector_options(
    min_confidence: float | None,
    japanese_threshold: float | None,
    mongolian_threshold: float | None,
    japanese_method: str | None,
    profiles: list[Path] | None,
) -> dict[str, Any]:
    """Return the arguments for a Detector that the user gave."""
    given = {
        "min_confidence": min_confidence,
        "japanese_threshold": japanese_threshold,
        "mongolian_threshold": mongolian_threshold,
        "japanese_method": japanese_method,
        "profiles": profiles or None,
    }
    return {name: value for name, value in given.items() if value is not None}
