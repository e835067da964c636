"""The JavaScript that reads and scrolls a page."""

import json

from langfilter.page import SIZE_LIMIT

_SCREENS_IN_A_SCROLL = 30

# A copy of what the reader sees: https://drafts.csswg.org/css-scoping/#flattening
# It is made in a document with no window, where no script of the page runs.
_FLAT_TREE = """(() => {
    const inert = document.implementation.createHTMLDocument("");
    const copy = (node) => {
        const frame = node.localName == "iframe" && node.srcdoc && node.contentDocument?.body;
        const assigned = node.localName == "slot" ? node.assignedNodes() : [];
        const twin = frame ? inert.createElement("div") : inert.importNode(node, false);
        const parent = frame || node.shadowRoot || node;
        for (const child of assigned.length ? assigned : parent.childNodes) {
            // Scripts have run, and a style of a shadow root or a frame holds only there.
            const isLocalStyle = child.localName == "style" && child.getRootNode() != document;
            if (child.localName != "noscript" && !isLocalStyle) twin.appendChild(copy(child));
        }
        return twin;
    };
    return copy(document.documentElement);
})()"""

TEXT_LENGTH = f"document.readyState == 'loading' ? -1 : {_FLAT_TREE}.textContent.length"
HTML = f"('<!DOCTYPE html>' + {_FLAT_TREE}.outerHTML).slice(0, {SIZE_LIMIT + 1})"

# It goes a screen at a time, since items may load as they come into view. It tells if it moved.
SCROLL = f"""async () => {{
    const start = scrollY;
    for (let n = 0, last = -1; n < {_SCREENS_IN_A_SCROLL} && scrollY > last; n++) {{
        last = scrollY;
        scrollBy({{top: innerHeight, behavior: "instant"}});
        await new Promise(requestAnimationFrame);
    }}
    // Without styles and pictures, a page may be too short to scroll.
    document.dispatchEvent(new Event("scroll", {{bubbles: true}}));
    return scrollY > start;
}}"""


def stating_languages(tags: list[str]) -> str:
    return f"Object.defineProperty(navigator, 'languages', {{get: () => {json.dumps(tags)}}})"
