"""Using an ability, and pushing it past what it can do."""
