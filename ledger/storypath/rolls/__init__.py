"""Rolling a pool, and what its successes go towards."""
