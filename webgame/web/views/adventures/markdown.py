"""Authors' Markdown as HTML. Their own HTML stays text, and nothing is fetched for it."""

from functools import lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup

_parser = MarkdownIt("commonmark", {"html": False}).disable("image")
_parser.render("*a*")  # Its first use builds its tables, which two threads must not do at once.


@lru_cache(maxsize=1024)
def markdown(text: str) -> Markup:
    tokens = _parser.parse(text)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = "h3"  # The adventure and the scene have the two levels above.
        for child in token.children or ():
            if child.type == "link_open":
                # Following a link inside an embed would lose the run.
                child.attrs.update(target="_blank", rel="noopener nofollow ugc")
    return Markup(_parser.renderer.render(tokens, _parser.options, {}))
