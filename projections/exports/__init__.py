"""A campaign in other programs' formats. Each is written as the entries are read, in bounded memory."""
