"""The home page of `open`: every campaign on this computer, behind one server."""
