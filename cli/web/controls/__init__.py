"""Acting from a page: its buttons and forms, and what answers them."""
