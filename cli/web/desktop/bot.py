"""This computer's Discord bot, which plays every campaign on the home page that has claimed a channel."""

from collections.abc import Callable
from functools import cached_property
from importlib.util import find_spec
from threading import Event, RLock, Thread

from filelock import BaseFileLock

from cli.application.files.bot_token import keep_token, kept_token
from cli.application.files.campaign_pool import CampaignPool
from cli.application.files.channels import BINDING, BotStatus
from cli.application.files.local_channels import LocalChannels, key_of, sole_use_of
from cli.application.files.records import Records
from cli.web.desktop.campaigns import Campaigns
from cli.web.server.app import Web
from ledger.errors import LedgerError, Unavailable

# Copies of a campaign share its channel. The one that plays there has this record's word as a switch, which
# goes with its links when it is renamed or replaced.
COPY = "discord copy"
RETRY_SECONDS = 3.0
STOP_SECONDS = 5.0


def plays(web: Web, records: Records) -> bool:
    word = records.get(COPY)
    return word is not None and web.keyring.switches.get(COPY) == word.decode()


class PlayedHere:
    """The campaigns as one run of the bot sees them. It has each to itself, until it lets go."""

    def __init__(self, campaigns: Campaigns, channels: LocalChannels) -> None:
        self._campaigns = campaigns
        self._channels = channels
        # None for a campaign that another process had when it was last tried.
        self._locks: dict[str, BaseFileLock | None] = {}

    def version(self) -> object:
        return self._channels.version, self._campaigns.served()

    def holding(self, kind: str, name: str = "") -> list[str]:
        return [key for key in self._channels.holding(kind, name) if self._copy(key)]

    def dormant(self) -> list[str]:
        return [key for key in self._channels.holding(BINDING) if not self._copy(key)]

    def records(self, key: str) -> Records:
        return self._channels.records(key)

    def pool(self, key: str) -> CampaignPool:
        if not (web := self._copy(key)):
            raise Unavailable("It is no longer on the home page.")
        with web.pool.borrowed() as campaign:
            if key_of(campaign.log.entry(1).campaign) != key:
                raise Unavailable("Another campaign has taken its place.")
        self._locks[key] = self._locks.get(key) or sole_use_of(key)
        if self.is_taken(key):
            raise Unavailable("Another karmaledger already plays it there.")
        return web.pool

    def player_dice(self, key: str) -> bool:
        return bool((web := self._copy(key)) and web.player_dice)

    def is_taken(self, key: str) -> bool:
        return self._locks.get(key, True) is None

    def let_go(self, key: str) -> None:
        if lock := self._locks.pop(key, None):
            lock.release()

    def close(self) -> None:
        for key in [*self._locks]:
            self.let_go(key)

    def _copy(self, key: str) -> Web | None:
        return next((web for web in self._campaigns.served() if plays(web, self.records(key))), None)


# Plays the campaigns with a token, reporting how it stands, until the event is set or the token is refused.
RunBot = Callable[[PlayedHere, str, Callable[[BotStatus], None], Event], None]


class OwnBot:
    """It runs, in a thread, whenever there is a token. Nothing of Discord's is loaded until then."""

    def __init__(self, campaigns: Campaigns, run: RunBot) -> None:
        self._campaigns = campaigns
        self._run = run
        self.status = BotStatus()
        self.played: PlayedHere | None = None
        self._running: tuple[Thread, Event] | None = None
        self._switching = RLock()

    @cached_property
    def channels(self) -> LocalChannels:
        return LocalChannels()

    def use(self, token: str) -> None:
        """An empty token disconnects the bot."""
        with self._switching:
            keep_token(token)
            self.start()

    def start(self) -> None:
        """Afresh, if it is running."""
        with self._switching:
            self.stop()
            if not find_spec("discord"):
                self.status = BotStatus("missing")
            elif token := kept_token():
                self.status, stop = BotStatus("connecting"), Event()
                thread = Thread(target=self._work, args=(token, stop), name="discord", daemon=True)
                self._running = thread, stop
                thread.start()

    def stop(self) -> None:
        with self._switching:
            if self._running:
                thread, stop = self._running
                stop.set()
                thread.join(STOP_SECONDS)
            self._running, self.status = None, BotStatus()

    def _work(self, token: str, stop: Event) -> None:
        def report(status: BotStatus) -> None:
            if not stop.is_set():
                self.status = status

        while not stop.is_set():
            try:
                if self._play(token, report, stop):
                    return
                report(BotStatus("elsewhere"))
            except LedgerError as error:
                report(BotStatus("offline", cause=error.cause))
            except ImportError:
                report(BotStatus("missing"))
                return
            stop.wait(RETRY_SECONDS)

    def _play(self, token: str, report: Callable[[BotStatus], None], stop: Event) -> bool:
        """False if another process has the token."""
        played = PlayedHere(self._campaigns, self.channels)
        if not (lock := sole_use_of(token)):
            return False
        try:
            self.played = played
            self._run(played, token, report, stop)
        finally:
            played.close()
            lock.release()
        return True
