"""What a phone needs to put the pages on its home screen, and to keep a copy of them.

These are the same for everyone, and browsers fetch them with no cookie. A service worker acts only within its
own folder, so they are at the root.
"""

from functools import partial

from starlette.routing import Route

from cli.web.server.notices import asset

ROUTES = [Route(f"/{name}", partial(asset, name=name)) for name in ("worker.js", "manifest.json", "icon.png")]
