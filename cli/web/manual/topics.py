"""Which part of the manual is about each screen."""

# The first part of the manual's addresses. They hold no token, so anyone can be sent one.
HELP = "help"

_JOIN, _ROLL, _ASK, _LOOK_BACK, _PLAN = (
    f"players/playing#{heading}"
    for heading in ("join-the-game", "roll", "ask-the-judge", "look-back", "plan-between-sessions")
)
# For the Judge, and for everyone else. Each is a page in docs/, and perhaps a heading.
TOPICS = {
    # A campaign's pages, by their names in `ROUTES`.
    "": ("judge/table", _ROLL),
    **dict.fromkeys(
        ("sheet", "statement", "chart", "history", "pools"),
        ("judge/table#read-or-change-a-sheet", _LOOK_BACK),
    ),
    **dict.fromkeys(("requests", "pending"), ("judge/table#answer-a-request", _ASK)),
    **dict.fromkeys(("log", "replay"), ("judge/story#look-something-up", _LOOK_BACK)),
    **dict.fromkeys(("sessions", "session"), ("judge/story#share-the-recap", _LOOK_BACK)),
    **dict.fromkeys(("annuals", "annual"), ("judge/story#print-an-annual", _LOOK_BACK)),
    **dict.fromkeys(("cast", "dossier"), ("judge/story#keep-track-of-the-cast", _LOOK_BACK)),
    **dict.fromkeys(("audit", "stats"), ("judge/mistakes#check-the-books", _LOOK_BACK)),
    "briefing": ("judge/story#prepare-for-next-time", _LOOK_BACK),
    "threads": ("judge/story#keep-notes-and-threads", _LOOK_BACK),
    "standings": ("judge/story#see-who-is-falling-behind", _LOOK_BACK),
    "goals": ("judge/story#see-who-is-falling-behind", _PLAN),
    "entry": ("judge/mistakes#fix-an-older-entry", _ASK),
    "why": ("judge/mistakes#see-where-a-number-came-from", _LOOK_BACK),
    "rules": ("judge/house-rules", "rules/{game}"),
    # The Judge's own.
    "invite": ("judge/first-evening#invite-the-players", _JOIN),
    "house-rules": ("judge/house-rules", "rules/house-rules"),
    "import": ("judge/moving-in", _ASK),
    "merge": ("judge/copies#merge-two-copies", _ASK),
    "downloads": ("judge/copies#download-the-books", _PLAN),
    "discord": ("judge/discord", "players/discord"),
    # The home page's, by their templates.
    "home/front": ("judge/first-evening#start-a-campaign", _JOIN),
    "home/campaign": ("judge/copies#rename-copy-or-put-away", _JOIN),
    **dict.fromkeys(("home/backups", "home/replace"), ("judge/copies#go-back-to-a-backup", _JOIN)),
    "home/which": ("judge/moving-in", _JOIN),
    "hosting": ("judge/first-evening#play-on-a-friends-server", _JOIN),
    # Notices.
    "joining": ("judge/trouble#a-phone-cannot-connect", _JOIN),
    "unreadable": ("judge/trouble#a-campaign-will-not-open", "players/playing"),
    "trouble": ("judge/trouble", "players/playing"),
}


def address_of(page: str) -> str:
    """Within the manual, whose pages all lie side by side."""
    path, mark, heading = page.partition("#")
    return path.replace("/", "-") + mark + heading


def help_address(screen: str, judge: bool, game: str = "", root: str = "..") -> str:
    """`root` is the server's address, as seen from that screen."""
    return f"{root}/{HELP}/{address_of(TOPICS[screen][not judge].format(game=game))}"
