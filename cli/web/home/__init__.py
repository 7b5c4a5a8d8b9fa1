"""The home page of `open` and `host`."""
