"""What happens to a team pool and its membership (P1-P4)."""

from ledger.common.characters import enlist
from ledger.event import Event, Personal
from ledger.faserip.state import POOL, Faserip, Pool
from ledger.model.state import Listing
from ledger.names import Names


class PoolCreated(Personal):
    kind = "pool_created"

    name: str
    temporary: bool = False
    npc: bool = False

    def apply(self, state: Faserip) -> None:
        enlist(state, self.who, Listing(self.name, POOL, npc=self.npc))
        state.pools[self.who] = Pool(temporary=self.temporary)

    def tell(self, names: Names) -> str:
        return f'{"Temporary team" if self.temporary else "Team"} pool "{self.name}" is formed'


class Membership(Event):
    parties = ("who", "pool")

    pool: str
    who: str


class PoolJoined(Membership):
    kind = "pool_joined"
    told = "{who} joins {pool}"

    def apply(self, state: Faserip) -> None:
        state.pools[self.pool].members.append(self.who)


class PoolLeft(Membership):
    kind = "pool_left"
    told = "{who} leaves {pool}"

    def apply(self, state: Faserip) -> None:
        state.pools[self.pool].members.remove(self.who)
        state.pools[self.pool].left.append(self.who)


class PoolLocked(Personal):
    kind = "pool_locked"
    told = "{who} is locked, and pays nothing"

    def apply(self, state: Faserip) -> None:
        state.pools[self.who].locked = True


class PoolUnlocked(Personal):
    kind = "pool_unlocked"
    told = "{who} is unlocked"

    def apply(self, state: Faserip) -> None:
        state.pools[self.who].locked = False


class PoolDissolved(Personal):
    kind = "pool_dissolved"
    told = "{who} is dissolved"

    def apply(self, state: Faserip) -> None:
        state.pools[self.who].dissolved = True
