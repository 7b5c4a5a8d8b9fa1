"""The Discord front end. `bot`, `channel`, `commands` and `widgets` speak to Discord, and the rest to the campaign."""
