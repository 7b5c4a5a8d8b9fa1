"""What the prompt offers for the words that only this system knows."""

from ledger.storypath.characters.complications import clearable
from ledger.storypath.state import StorypathState
from ledger.storypath.stunts.offers import offers
from ledger.storypath.stunts.table import stunt_table
from ledger.storypath.stunts.tactics import FINDINGS


def suggestions(state: StorypathState, refers: str, who: str | None) -> list[str]:
    skills, attributes = state.words("traits.skills"), state.words("traits.attributes")
    sheet = state.sheets.get(who or "")
    held = list(clearable(sheet.fight)) if sheet else []
    match refers:
        case "skill":
            return skills
        case "raisable":
            return [*attributes, *skills]
        case "trait":
            return [f"{trait}=" for trait in (*attributes, *skills)]
        case "pool-of-dice":
            ratings = sheet.traits if sheet else {}
            pools = [(skill, attribute) for skill in skills for attribute in attributes]
            pools.sort(key=lambda pool: -ratings.get(pool[0], 0) - ratings.get(pool[1], 1))
            return ["+".join(pool) for pool in pools]
        case "stunt":
            affordable = [offer.stunt.name for offer in offers(state, who)] if who and sheet else []
            return affordable or list(stunt_table(state.rules))
        case "complication":
            return held
        case "variant":
            return ["throw", "knock", "grab", "armor", "short", "medium", *FINDINGS, *held]
        case "weapon" if sheet:
            return list(sheet.weapons)
        case "any-weapon" if sheet:
            foe = sheet.fight.open and state.sheets.get(sheet.fight.open.target)
            return [*(foe.weapons if foe else ()), *sheet.weapons]
    return []
