import re

import pytest

from cli.application.controls.presses import Press
from cli.web.pages.markup import assets
from cli.web.pages.routes import ROUTES
from ledger.system import system_names
from tests.cli.web.reading import Reading, troubled_demo
from tests.cli.web.serving import serving
from tests.cli.web.test_plain_words import faults_in
from tests.cli.web.test_site import export

CSS = assets()["page.css"].decode()
GROUNDS = ("paper", "card", "tint", "caption", "good-tint", "bad-tint", "warn-tint")
FILLS = ("band", "gold", "accent", "white", "green", "yellow", "red", "hero")
TEXT = [
    *((ink, ground) for ink in ("ink", "dim", "accent", "good", "bad", "warn") for ground in GROUNDS),
    *((f"on-{fill}", fill) for fill in FILLS),
    *(("dim-on-band", "band"), ("gold", "band")),
]
LINES = [(line, ground) for line in ("edge", "accent", "second") for ground in ("paper", "card")]
# What reaches past the screen or its own scrolling box, and the controls that are smaller than a fingertip.
MISFITS = """() => {
  const every = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
  const boxes = "html, main .scroll, main .card, #dock > *, .key, .chip, .tile, .face";
  const cut = every(boxes).filter((it) => it.scrollWidth > it.clientWidth + 1);
  const controls = `button:not(.opens), .button, .key, .chip, .chips > a, select, summary, textarea, .told > a, .close,
    input:not([type=checkbox], [type=radio])`;
  const small = every(`:is(main, #dock, nav) :is(${controls}), nav > a`).filter(
    (it) => Math.min(it.offsetWidth, it.offsetHeight) < 44,
  );
  return [...cut, ...small].map((it) => `${it.tagName}.${it.className}: ${it.innerText.slice(0, 40)}`);
}"""


JUDGES_PAGES = ("invite", "house-rules", "import", "downloads")
# What crowds a card or waits in the dock, in the middle of a fight.
CROWDED = {
    "faserip": """
        character add Zed --stats Un,Un,Un,Un,Un,Un,Un --earned 100000
        character add Thug --npc --minion --count 2 --stats Gd,Ty,Ty,Gd,Pr,Pr,Pr
        initiative Thug
        condition Zed dying
    """,
    "gurps": """
        character add Zed
        fatigue Zed 9 "a long march"
    """,
    "storypath": """
        character add Zed --npc --trait "Close Combat=5" --trait Might=5
        initiative Zed,{hero} Athletics
        attack Zed {hero} "Close Combat+Might" -d 8,8,8,8,8,8,8,8,8,8
        stunt Zed knockdown 2
        stunt Zed blind 1
        stunt Zed disarm 2
    """,
}
# Sends a press as its button would, and waits for the answer.
PRESS = """(press) => new Promise((answered) => {
  const form = document.body.appendChild(document.createElement("form"));
  form.setAttribute("action", "act");
  form.append(Object.assign(document.createElement("input"), { name: "press", value: press }));
  document.addEventListener("sent", answered, { once: true });
  form.requestSubmit();
  form.remove();
})"""
PRESSES = """() => {
  for (const it of document.querySelectorAll("#step details")) it.open = true;
  return [...document.querySelectorAll("[name=press]")].map((it) => it.value);
}"""


def tokens(scheme):
    light, dark = re.findall(r":root \{(.*?)\}", CSS, re.S)[:2]
    return dict(re.findall(r"--([\w-]+): (#\w{6});", light + dark if scheme == "dark" else light))


def contrast(*colors):
    """By the formula of WCAG 2."""

    def luminance(color):
        channels = [it / 255 for it in bytes.fromhex(color[1:])]
        linear = [it / 12.92 if it <= 0.04045 else ((it + 0.055) / 1.055) ** 2.4 for it in channels]
        return sum(weight * it for weight, it in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    darker, lighter = sorted(map(luminance, colors))
    return (lighter + 0.05) / (darker + 0.05)


def test_contrast_is_calculated_as_published():
    assert (round(contrast("#000000", "#ffffff")), round(contrast("#767676", "#ffffff"), 2)) == (21, 4.54)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_and_lines_stand_out_from_every_ground(scheme):
    color = tokens(scheme)
    assert [pair for pair in TEXT if contrast(*(color[it] for it in pair)) < 4.5] == []
    assert [pair for pair in LINES if contrast(*(color[it] for it in pair)) < 3] == []


def test_every_heros_color_carries_white_text():
    hues = re.findall(r"\.hue-\w+ \{ --hero: (#\w{6})", CSS)
    assert len(set(hues)) == 12 and min(contrast(it, "#ffffff") for it in hues) >= 4.5


def faults(page, schemes):
    from axe_playwright_python.sync_playwright import Axe

    page.evaluate(
        "for (const it of [...document.querySelectorAll('main details')].slice(0, 3)) it.open = true"
    )
    found = page.evaluate(MISFITS)
    for place, scheme in enumerate(schemes):
        page.emulate_media(color_scheme=scheme)
        # Only contrast differs between the two.
        options = {"resultTypes": ["violations"]} | ({"runOnly": ["color-contrast"]} if place else {})
        # axe would fetch the stylesheets itself, which a site's content policy forbids.
        options["preload"] = not page.url.startswith("file:")
        violations = Axe().run(page, options=options).response["violations"]
        found += [f"{scheme} {it['id']}: {it['nodes'][0]['html'][:120]}" for it in violations]
    return found


@pytest.mark.parametrize("system", system_names())
def test_axe_finds_nothing_and_nothing_is_cut_off_on_any_page_of_a_phone(table, tmp_path, visit, system):
    hero = troubled_demo(table, system)
    award = table("log --search tram")["entries"][0]["entry"]
    queries = {
        "why": f"name={hero}&path=lifetime",
        "entry": f"number={award}",
        "session": "number=1",
        "log": "all=on",
    }
    queries |= dict.fromkeys(("sheet", "statement", "chart", "history", "dossier"), f"name={hero}")
    addresses = [f"{name}?{queries.get(name, '')}" for name in ROUTES]
    addresses += [f"replay?at={award}&name={hero}", "log?session=99", "nowhere"]
    found = {}
    with serving(table.path, tmp_path / "links.json") as served:
        page = visit(served.link(hero), reduced_motion="reduce")
        found["a player's table"] = faults(page, ("light", "dark"))
        for address in addresses:
            page.goto(served.link(hero) + address)
            found[f"a player's {address}"] = page.evaluate(MISFITS)
        for address in (*addresses, *JUDGES_PAGES):
            page.goto(served.link("Judge") + address)
            found[address] = faults(page, ("light", "dark"))
    assert {address: it for address, it in found.items() if it} == {}


def docks(page):
    """Presses one button of each kind that the page offers or leads to, and those that store last."""
    waiting, pressed = [], set()
    while True:
        for press in map(Press.decoded, page.evaluate(PRESSES)):
            kind = (press.menu.partition(" ")[0], press.verb, press.blanks, press.form)
            if kind not in pressed and press.verb not in ("session end", "character retire"):
                pressed.add(kind)
                waiting.insert(len(waiting) if press.menu or press.blanks or press.form else 0, press)
        yield
        if not waiting:
            return
        page.evaluate(PRESS, waiting.pop().encoded())


@pytest.mark.parametrize("system", system_names())
@pytest.mark.parametrize("judge", [True, False])
def test_every_menu_form_and_answer_fits_a_phone_and_is_in_plain_words(table, tmp_path, visit, system, judge):
    hero = troubled_demo(table, system)
    table.script(CROWDED[system].format(hero=hero))
    found, steps = set(), 0
    with serving(table.path, tmp_path / "links.json", player_dice=True) as served:
        page = visit(served.link("Judge" if judge else hero), reduced_motion="reduce")
        for _ in docks(page):
            steps += 1
            found |= {*page.evaluate(MISFITS), *faults_in(Reading(page.inner_html("#dock")))}
    assert not found, "\n".join(map(repr, found))
    assert steps > 20


def test_axe_finds_nothing_in_a_site(evening, tmp_path, visit):
    export(evening, tmp_path / "site", players=True)
    for name in ("index", "log", "replay", "sheet-2", "session-1"):
        page = visit((tmp_path / "site" / f"{name}.html").as_uri(), reduced_motion="reduce")
        assert faults(page, ("light", "dark")) == [], name
