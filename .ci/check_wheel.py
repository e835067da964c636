"""Check that a wheel holds the whole package, data included, and nothing else."""

import sys
from pathlib import Path
from zipfile import ZipFile

package = Path("langfilter")
expected = {
    path.as_posix()
    for path in package.rglob("*")
    if path.is_file() and "__pycache__" not in path.parts
}
expected |= {
    "langfilter/py.typed",
    "langfilter/corpus/data/report.html.jinja",
    "langfilter/demo/site/index.html",
    "langfilter/detection/mongolian/data/mn-Mong.json",
}
with ZipFile(sys.argv[1]) as wheel:
    found = {name for name in wheel.namelist() if ".dist-info/" not in name}
if found != expected:
    sys.exit(f"The wheel lacks {sorted(expected - found)} and adds {sorted(found - expected)}")
print(f"The wheel holds the package's {len(found)} files and nothing else.")
