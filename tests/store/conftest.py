from tests.store.places import anywhere, url

__all__ = ["anywhere", "url"]
