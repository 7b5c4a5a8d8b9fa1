"""Which accounts pay for what, and in which order (K1, K3, P2)."""

from collections.abc import Iterable
from typing import Annotated

from ledger.errors import Refusal
from ledger.faserip.state import Faserip
from ledger.grammar import opt
from ledger.model.accounts import LossAssessed
from ledger.model.decision import Decision

KARMA = "Karma"

PoolOpt = Annotated[str, opt("Pay from this team pool.", "POOL", refers="pool")]


def available(state: Faserip, accounts: Iterable[str]) -> int:
    return sum(state.books.get(account, 0) for account in accounts)


def draw(
    decision: Decision[Faserip],
    accounts: Iterable[str],
    target: str,
    amount: int,
    cause: str,
    reason: str,
    session: int | None = None,
) -> None:
    """Takes from each account in turn, as far as they reach."""
    for account in accounts:
        part = min(amount, decision.state.books.get(account, 0))
        decision.move(account, target, part, cause, reason, session=session)
        amount -= part


def check_not_dissolved(state: Faserip, pool: str) -> None:
    if state.pools[pool].dissolved:
        raise Refusal(f'Team pool "{state.name_of(pool)}" has dissolved. `pool create` begins another.')


def check_member(state: Faserip, who: str, pool: str) -> None:
    check_not_dissolved(state, pool)
    if who not in state.pools[pool].members:
        raise Refusal(
            f'{state.name_of(who)} is not a member of "{state.name_of(pool)}". `pool join` adds one.'
        )


def paying_accounts(state: Faserip, who: str, pool: str, luck: bool) -> list[str]:
    """The accounts that pay for a character. Luck pays only on rolls."""
    if pool:
        check_member(state, who, pool)
        if state.pools[pool].locked:
            raise Refusal(
                f'Team pool "{state.name_of(pool)}" is locked and pays nothing. `pool unlock` opens it.'
            )
    return [f"{pool or who}:{account}" for account in ("luck", "earned")[not luck :]]


def spend(
    decision: Decision[Faserip],
    who: str,
    amount: int,
    cause: str,
    reason: str,
    pool: str = "",
    luck: bool = False,
) -> None:
    accounts = paying_accounts(decision.state, who, pool, luck)
    if (held := available(decision.state, accounts)) < amount:
        raise Refusal(_shortfall(decision.state, who, pool, amount, held, reason or cause, luck))
    draw(
        decision,
        accounts,
        f"sinks:{cause}",
        amount,
        cause,
        f"{reason or cause}, for {decision.name(who)}" if pool else reason,
    )


def _shortfall(state: Faserip, who: str, pool: str, amount: int, held: int, what: str, luck: bool) -> str:
    payer = f'Team pool "{state.name_of(pool)}"' if pool else state.name_of(who)
    idle = 0 if luck else state.balance(pool or who, "luck")
    has = f"{held:,} {'in all' if luck else 'earned'}" + (
        f" ({idle:,} luck pays only for rolls)" if idle else ""
    )
    advice = f"{amount - held:,} more is needed: earn it first."
    for other in state.pools_of(who):
        listing, holds = state.roster[other], state.balance(other, "earned")
        if other != pool and holds >= amount and not state.pools[other].locked:
            advice = f'Team pool "{listing.name}" holds {holds:,}: add --pool "{listing.name}".'
    return f'{payer} cannot pay {amount:,} Karma for "{what}": {has}.\n{advice}'


def lose(
    decision: Decision[Faserip], who: str, due: int, cause: str, reason: str, session: int | None = None
) -> None:
    """It stops at zero, and never touches the advancement pool."""
    owners = [who]
    if decision.state.rules["karma.pool_covers_losses"]:
        owners += [pool for pool in decision.state.pools_of(who) if not decision.state.pools[pool].locked]
    _take(decision, who, owners, due, cause, reason, session)


def forfeit(
    decision: Decision[Faserip], who: str, cause: str, reason: str, session: int | None = None
) -> None:
    _take(decision, who, [who, *decision.state.pools_of(who)], None, cause, reason, session)


def _take(
    decision: Decision[Faserip],
    who: str,
    owners: list[str],
    due: int | None,
    cause: str,
    reason: str,
    session: int | None,
) -> None:
    accounts = [f"{owner}:{account}" for owner in owners for account in ("earned", "luck")]
    held = available(decision.state, accounts)
    due = held if due is None else due
    decision.emit(LossAssessed(who=who, due=due, taken=min(due, held), unit=KARMA, reason=reason))
    draw(decision, accounts, f"losses:{cause}", due, cause, reason, session)
