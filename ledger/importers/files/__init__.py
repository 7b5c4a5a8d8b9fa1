"""Reading a user's file as text, tables or documents."""
