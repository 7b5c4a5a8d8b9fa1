"""A module for each common verb that is not a command. Each defines `VERB`, and loads only when used."""
