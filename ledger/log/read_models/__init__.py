"""Read models: caches that answer reports without reading the log. docs/architecture.md describes them."""
