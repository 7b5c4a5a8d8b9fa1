"""The campaign on a page: served live by `serve`, or written out as a site."""
