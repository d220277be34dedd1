"""The plain lxml script that speed.ts holds `selby run` against. It does the job of speed.kdl."""

import json
import sys
from pathlib import Path

import lxml.html
from lxml.cssselect import CSSSelector

TITLE, HEADING, DESCRIPTION, LINKS, ITEMS = map(CSSSelector, ["title", "h1", "meta[name=description]", "a[href]", "ul > li"])


def text(element: lxml.html.HtmlElement) -> str:
    return " ".join(element.text_content().split())


for path in sorted(Path(sys.argv[1]).iterdir()):
    page = lxml.html.document_fromstring(path.read_bytes())
    data = {
        "title": next(map(text, TITLE(page)), None),
        "heading": next(map(text, HEADING(page)), None),
        "description": next((meta.get("content") for meta in DESCRIPTION(page)), None),
        "links": [link.get("href") for link in LINKS(page)],
        "items": [text(item) for item in ITEMS(page)],
    }
    print(json.dumps({"page": str(path), "data": data}))
