"""What speaks to Discord, through discord.py. It runs on the event loop, and never waits for the campaign there."""
