"""The pages, which are the same on the server and in a site."""
