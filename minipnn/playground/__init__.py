"""The playground: a local web page that visualizes a classifier on two features.

`datasets` loads the initial points, and `scene` parses the points and settings that the page
sends. `answers` computes every number on the page, and `server` serves the responses over HTTP.
The scripts in `page/` only render them; their entry point is `main.js`.
"""

from minipnn.playground.server import serve

__all__ = ["serve"]
