from cli.tools import TOOLS
from cli.verbs.catalog import Catalog
from cli.verbs.completion import Completer, typed
from ledger import Campaign
from projections import View


def test_links_abilities_and_powers_are_completed(ring):
    ring("improvise Ana Telekinesis --as Gust --points 5 --dice 3,3,3")
    with Campaign.open(ring.path) as campaign:
        completer = Completer(Catalog(campaign.system, TOOLS), View.of(campaign))

        def offers(line):
            return {it.text for it in completer.candidates(*typed(line)[:2])}

        assert offers("use Ana ") == {"Telekinesis", "Gust"}
        assert offers("use Ana Gust --link ") == {"Ring"}
        assert offers("cripple Cho ") == {"Tide"}
        assert offers("combine Ring Dev Teles") == {"Telesend"}
        assert offers("enhance Ana Telekinesis --with Are") == {"Area Effect"}
