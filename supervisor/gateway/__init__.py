"""One port: the page over HTTP, and all data over a websocket."""
