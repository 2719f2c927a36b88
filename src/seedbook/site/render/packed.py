"""HTML that a page carries compressed in one attribute, since parsing it would slow the page's opening."""

import base64
import json
import zlib

from markupsafe import Markup


class Packed:
    """The pieces of HTML that one page shows only on demand. assets/js/page/packed.js unpacks them."""

    def __init__(self) -> None:
        self._pieces: dict[str, str] = {}

    def add(self, key: str, html: str) -> None:
        """Keeps a piece for a script that asks for it by this key."""
        self._pieces[key] = html

    def placeholder_for(self, html: str) -> Markup:
        """Keeps a piece, and returns the element that it replaces when the fold around that is opened."""
        key = str(len(self._pieces))
        self.add(key, html)
        return Markup('<div data-piece="{}"></div>').format(key)

    def element(self) -> str:
        """The HTML that holds all the pieces. Empty if there are none."""
        if not self._pieces:
            return ""
        packed = base64.b64encode(zlib.compress(json.dumps(self._pieces).encode())).decode()
        return f'<div id="sb-packed" hidden data-packed="{packed}"></div>'
