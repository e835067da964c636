"""Small PDFs. Their one font is not embedded, and maps each code to a character."""

from typing import NamedTuple

_FONT = (
    "<</Type/Font/Subtype/Type0/BaseFont/Absent/Encoding/Identity-{mode}{map}/DescendantFonts[<<"
    "/Type/Font/Subtype/CIDFontType2/BaseFont/Absent/DW 1000/CIDSystemInfo<</Registry(Adobe)"
    "/Ordering(Identity)/Supplement 0>>/FontDescriptor<</Type/FontDescriptor/FontName/Absent"
    "/Flags 4/Ascent 880/Descent -120/FontBBox[0 -120 1000 880]>>>>]>>"
)
_LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<00><00>]"


class Text(NamedTuple):
    """Each character is ``size`` points square. The page is 600 by 800, from its top left."""

    text: str
    x: float
    y: float
    size: float = 10
    is_vertical: bool = False


def column(text, width=30, x=100, y=150):
    """Set paragraphs in lines of so many characters. A text with spaces breaks only at those."""
    lines = []
    for paragraph in text.split("\n"):
        while paragraph:
            end = width if len(paragraph) <= width else paragraph.rfind(" ", 0, width + 1) + 1
            lines.append(paragraph[: end or width].strip())
            paragraph = paragraph[end or width :]
    return [Text(line, x, y + 15 * number) for number, line in enumerate(lines)]


def pdf(*pages, title="", has_map=True, is_locked=False, padding=0):
    pages = [column(page) if isinstance(page, str) else page for page in pages]
    characters = sorted({each for page in pages for line in page for each in line.text})
    codes = {each: f"{number:04x}" for number, each in enumerate(characters, 3)}
    pairs = [
        f"1 beginbfchar <{n}> <{x.encode('utf-16-be').hex()}> endbfchar" for x, n in codes.items()
    ]
    kids = " ".join(f"{7 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        *(_FONT.format(mode=mode, map="/ToUnicode 5 0 R" * has_map) for mode in "HV"),
        _stream("\n".join(["begincmap", *pairs, "endcmap"])),
        f"<</Title<feff{title.encode('utf-16-be').hex()}>/Padding({'x' * padding})>>",
    ]
    for page in pages:
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]"
            f"/Resources<</Font<</H 3 0 R/V 4 0 R>>>>/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(_stream("\n".join(_drawn(line, codes) for line in page)))
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    size = len(objects) + 1
    trailer = f"<</Size {size}/Root 1 0 R/Info 6 0 R{_LOCK * is_locked}>>"
    return (
        f"{body}xref\n0 {size}\n{table}trailer{trailer}\nstartxref\n{len(body)}\n%%EOF\n".encode()
    )


def _drawn(line, codes):
    font, shown = "V" if line.is_vertical else "H", "".join(map(codes.get, line.text))
    return f"BT /{font} {line.size} Tf {line.x} {800 - line.y} Td <{shown}> Tj ET"


def _stream(content):
    return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"
