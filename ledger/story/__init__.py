"""The campaign's memory, in every game system: notes, threads, goals and players' requests."""
