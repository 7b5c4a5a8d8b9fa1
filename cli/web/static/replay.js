// The timeline. The server makes each point on demand; a site carries them in parts, which frames.js lists as REPLAY.
"use strict";

const STEP_MS = 900;
const [slider, whose, play, point] = ["at", "name", "play", "point"].map((id) => document.getElementById(id));
const stored = typeof REPLAY === "undefined" ? null : REPLAY;
let playing = false;
let timer, addressing;

const entry = () => slider.valueAsNumber;
const query = () => new URLSearchParams({ at: entry(), ...(whose.value && { name: whose.value }) });

async function fromServer() {
  const page = await fetchPage(`replay?${query()}`);
  document.querySelector(".masthead nav").innerHTML = page.querySelector(".masthead nav").innerHTML;
  return Object.fromEntries(["moment", "party", "sheet", "foot"].map((id) => [id, page.getElementById(id).innerHTML]));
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

async function fromDisk() {
  const wanted = entry();
  const first = stored.firsts.findLast((number) => number <= wanted);
  if (!stored.loaded[first]) await loadPart(first);
  const part = stored.loaded[first];
  if (!part) return { moment: `<p>frames-${first}.js is missing. Copy the whole folder, or export it again.</p>`, party: "", sheet: "" };
  const frame = part.frames[wanted - first];
  const html = (pieces = []) => pieces.map((index) => part.pieces[index]).join("");
  return { moment: frame.moment, party: whose.value ? "" : html(frame.party), sheet: html(frame.sheets[whose.value]) };
}

const draw = coalesced(async () => {
  const regions = await (stored ? fromDisk() : fromServer());
  for (const [id, html] of Object.entries(regions)) refill(document.getElementById(id), html);
});

function go(position) {
  slider.value = position;
  point.value = entry();
  slider.ariaValueText = `Entry ${entry()}`;
  // Browsers limit how often the address may change, and a drag would pass that.
  clearTimeout(addressing);
  addressing = setTimeout(() => history.replaceState(null, "", `${stored ? "#" : "?"}${query()}`), 150);
  return draw().catch(() => run(false));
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

for (const button of all("#timeline button")) button.hidden = false;
for (const button of all("[data-step]")) {
  button.onclick = () => {
    run(false);
    go(slider.valueAsNumber + Number(button.dataset.step));
  };
}
play.onclick = () => run(!playing);
slider.oninput = whose.onchange = () => go(slider.value);
document.addEventListener("entry", ({ detail }) => (document.getElementById("end").textContent = slider.max = detail));
if (stored) {
  addEventListener("hashchange", followAddress);
  followAddress();
}
