"""Serving a campaign: listening, who may come in, the routes and the event stream."""
