// The timeline. The server makes each point on demand; a site carries them in parts, which frames.js lists as REPLAY.
"use strict";

(() => {
  const STEP_MS = 900;
  const byId = (id) => document.getElementById(id);
  const [timeline, slider, whose, play, point, stalled] = ["timeline", "at", "name", "play", "point", "stalled"].map(byId);
  const stored = typeof REPLAY === "undefined" ? null : REPLAY;
  // What the sheets show. The counter and the address follow this, never the slider.
  let shown = { at: slider.valueAsNumber, name: whose.value };
  let playing = false;
  let timer, addressing;

  const query = ({ at, name }) => new URLSearchParams({ at, ...(name && { name }) });

  async function fromServer(wanted) {
    const page = await fetchPage(`replay?${query(wanted)}`);
    const regions = Object.fromEntries(["moment", "party", "sheet", "marks", "foot"].map((id) => [id, page.getElementById(id).innerHTML]));
    const links = all(".tabs a", page);
    all(".tabs a").forEach((link, place) => link.setAttribute("href", links[place].getAttribute("href")));
    return { regions, ...page.getElementById("timeline").dataset };
  }

  /** Loads the part that begins at entry `first`, and lets go of the one before. */
  function loadPart(first) {
    stored.loaded = {};
    const script = Object.assign(document.createElement("script"), { src: `frames-${first}.js` });
    return new Promise((resolve) => {
      script.onload = script.onerror = resolve;
      document.head.append(script);
    }).then(() => script.remove());
  }

  async function fromDisk({ at, name }) {
    const first = stored.firsts.filter((number) => number <= at).pop();
    if (!stored.loaded[first]) await loadPart(first);
    const { frames, pieces } = stored.loaded[first];
    const frame = frames[at - first];
    const html = (indexes) => indexes.map((index) => pieces[index]).join("");
    const sheet = frame.sheets[name] ? html(frame.sheets[name]) : stored.notJoined;
    return {
      regions: { moment: frame.moment, party: name ? "" : html(frame.party), sheet: name ? sheet : "" },
      earlier: stored.sessions.filter((number) => number < at).pop(),
      later: stored.sessions.find((number) => number > at),
    };
  }

  function show(wanted, { regions, earlier, later }) {
    for (const [id, html] of Object.entries(regions)) refill(byId(id), html);
    Object.assign(timeline.dataset, { earlier: earlier ?? "", later: later ?? "" });
    shown = wanted;
    point.value = shown.at;
    stalled.hidden = true;
    // Browsers limit how often the address may change, and a drag would pass that.
    clearTimeout(addressing);
    addressing = setTimeout(() => history.replaceState(null, "", `${stored ? "#" : "?"}${query(shown)}`), 150);
  }

  function stall() {
    run(false);
    slider.value = shown.at;
    whose.value = shown.name;
    const cause = stored
      ? "Part of this replay is missing. Copy the whole folder, or export it again."
      : "The campaign cannot be reached. Try again in a moment.";
    stalled.textContent = `${cause} This is still entry ${shown.at}.`;
    stalled.hidden = false;
  }

  const draw = coalesced(async () => {
    const wanted = { at: slider.valueAsNumber, name: whose.value };
    try {
      show(wanted, await (stored ? fromDisk(wanted) : fromServer(wanted)));
    } catch {
      stall();
    }
  });

  function go(position) {
    slider.value = position;
    return draw();
  }

  function run(wanted) {
    playing = wanted;
    play.textContent = playing ? "Pause" : "Play";
    clearTimeout(timer);
    if (playing) advance(slider.value === slider.max ? 1 : slider.valueAsNumber + 1);
  }

  async function advance(position) {
    await go(position);
    clearTimeout(timer);
    if (slider.value === slider.max) run(false);
    else if (playing) timer = setTimeout(() => advance(slider.valueAsNumber + 1), STEP_MS);
  }

  function followAddress() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    whose.value = wanted.get("name") ?? "";
    if (whose.selectedIndex < 0) whose.value = "";
    go(Number(wanted.get("at")) || slider.max);
  }

  for (const button of all("[data-step], [data-jump]")) {
    button.onclick = () => {
      const { step, jump } = button.dataset;
      run(false);
      if (step) go(slider.valueAsNumber + Number(step));
      else go(timeline.dataset[jump] || (jump === "later" ? slider.max : 1));
    };
  }
  play.onclick = () => run(!playing);
  slider.oninput = whose.onchange = () => draw();
  document.addEventListener("entry", ({ detail }) => (byId("end").textContent = slider.max = detail));
  if (stored) {
    addEventListener("hashchange", followAddress);
    followAddress();
  }
})();
