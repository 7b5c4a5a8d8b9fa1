"""Two heroes and two monsters whose pools are one die, so that a test can name its successes."""

from tests.table import Table

BAND = """
    init Test --system storypath --seed 1
    character add Ilsa --weapon Spear=lethal --weapon Knife=lethal,grapple --weapon Taser=stun --weapon Bow
    character add Teo --weapon Crossbow=slow
    character add Draugr --npc --weapon Axe=lethal
    character add Wolf --npc
"""
POOL = "Athletics+Might"


class Band(Table):
    def roll(self, who, threshold, options=""):
        """A roll with this many successes over a Difficulty of 1."""
        return self(f"roll {who} {POOL} --enhancement {threshold} -d 8 {options}")

    def hit(self, who, target, threshold, options=""):
        return self(f"attack {who} {target} {POOL} --enhancement {threshold} -d 8 {options}")

    def defend(self, who, successes, options=""):
        """Each 10 adds a die, so one die gives any number."""
        spare = ",2" if "--full" in options else ""
        return self(f"defend {who} -d {'10,' * successes}2{spare} {options}")

    def grapple(self, level=2):
        """Ilsa holds Draugr."""
        self.hit("Ilsa", "Draugr", level)
        self(f"stunt Ilsa establish-grapple {level}")

    def offered(self, who):
        return {stunt["name"]: stunt["cost"] for stunt in self(f"stunt list {who}")["stunts"]}


def kinds(answer):
    return [event["kind"] for event in answer["events"]]
