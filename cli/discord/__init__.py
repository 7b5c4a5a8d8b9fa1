"""The Discord front end. `client` speaks to Discord, and `table` turns what members send into messages."""
