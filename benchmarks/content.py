"""The main content of Japanese HTML pages, beside trafilatura's."""

import re
import time
from collections import Counter
from statistics import mean, median

import trafilatura

from benchmarks.data import data_folder, pages, print_table
from langfilter import read_page


def shingles(text: str) -> Counter[str]:
    letters = re.sub(r"\W", "", text)
    return Counter(letters[at : at + 4] for at in range(len(letters) - 3))


def main() -> None:
    examples = [x for x in pages(data_folder()) if (x.label, x.content_type) == ("ja", "text/html")]
    start = time.process_time()
    ours = [read_page(x.content, x.content_type).text for x in examples]
    middle = time.process_time()
    # It gets our decoding, so that only the choice of content is compared.
    sources = [re.sub(r"^<\?xml[^>]*>", "", read_page(x.content).source) for x in examples]
    theirs = [trafilatura.extract(source) or "" for source in sources]
    ratio = (middle - start) / (time.process_time() - middle)

    pairs = [(shingles(a), shingles(b)) for a, b in zip(ours, theirs, strict=True)]
    shares = {
        "Of trafilatura's text, in ours": [(a & b).total() / b.total() for a, b in pairs if b],
        "Of our text, in trafilatura's": [(a & b).total() / a.total() for a, b in pairs if a],
    }
    rows = ([name, f"{median(x):.0%}", f"{mean(x):.0%}"] for name, x in shares.items())
    print_table([f"{len(examples)} pages", "Median", "Mean"], rows)
    print(f"\nEmpty: ours {ours.count('')}, theirs {theirs.count('')}. CPU: {ratio:.2f} of theirs.")


if __name__ == "__main__":
    main()
