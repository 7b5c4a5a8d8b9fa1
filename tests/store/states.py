import msgspec


def serialized(state):
    """The whole state, the same however much of it is archived."""
    return msgspec.json.encode(state, enc_hook=dict)
