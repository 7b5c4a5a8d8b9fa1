"""The grammar that every front end shares: the verbs, and a line that spells one."""
