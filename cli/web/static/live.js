// Follows the campaign's entries, and sends forms without leaving the page. Both work without it, by reloading.
"use strict";

const DOUBLE_CLICK_MS = 500;
const pulse = document.getElementById("pulse");
const news = document.getElementById("news");
const follows = "follows" in document.body.dataset;
// After a form sent without scripts, the page at hand is the front page.
if (location.pathname.endsWith("/do")) history.replaceState(null, "", "./");
let head = Number(document.body.dataset.head);
let stream, fading;
let sending = 0;

const refresh = coalesced(async () => {
  const fresh = await fetchPage(location.href);
  for (const region of all("[data-live]")) {
    const next = fresh.getElementById(region.id);
    // Every page has a new nonce, which is no reason to replace a button under someone's finger.
    const bare = (it) => it.innerHTML.replace(/name="nonce" value="\w+"/g, "");
    if (next && bare(next) !== bare(region)) refill(region, next.innerHTML);
  }
  for (const list of all("[data-options]")) {
    const next = fresh.getElementById(list.id);
    if (!next || next.innerHTML === list.innerHTML) continue;
    const chosen = list.value;
    list.innerHTML = next.innerHTML;
    if (chosen) list.value = chosen; // If that character is gone, nobody is chosen in their place.
  }
});

function show(state) {
  pulse.textContent = state;
  pulse.className = state === "Live" ? "on" : "";
}

function catchUp() {
  refresh().catch(() => {
    if (stream?.readyState === EventSource.OPEN) setTimeout(catchUp, 2000);
  });
}

function tell(entry) {
  const line = document.createElement("p");
  line.textContent = `#${entry.entry} ${entry.text[0]} `;
  clearTimeout(fading);
  if (follows || document.getElementById("timeline")) fading = setTimeout(() => news.replaceChildren(), 4000);
  else line.append(Object.assign(document.createElement("a"), { href: location.href, textContent: "Update this page" }));
  news.replaceChildren(line);
}

function listen() {
  stream?.close();
  // A browser allows six connections to a server, so tabs in the background give theirs up.
  if (document.hidden) return;
  stream = new EventSource(`events?after=${head}`);
  stream.onopen = () => show("Live");
  stream.onerror = () => show(stream.readyState === EventSource.CLOSED ? "Disconnected" : "Reconnecting");
  stream.onmessage = (message) => {
    const entry = JSON.parse(message.data);
    head = entry.entry;
    if (!sending) tell(entry);
    if (follows) catchUp();
    document.dispatchEvent(new CustomEvent("entry", { detail: head }));
  };
}

function refusal(text) {
  const box = Object.assign(document.createElement("div"), { className: "answer refused", textContent: text });
  box.setAttribute("role", "alert");
  return box.outerHTML;
}

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form));
  const preview = button?.name === "preview";
  if (preview) body.set("preview", "1");
  const answer = document.getElementById("answer");
  try {
    const response = await fetch("do", { method: "POST", body, headers: { "X-Answer-Only": "1" } });
    const text = await response.text();
    answer.innerHTML = response.headers.get("content-type")?.startsWith("text/html") ? text : refusal(text);
    if (response.ok && !preview) {
      form.elements.nonce.value = crypto.getRandomValues(new Uint32Array(2)).join("");
      for (const field of all("input:not([type=hidden]), textarea", form)) {
        if (field.type === "checkbox") field.checked = field.checked && field.name === "secret";
        else field.value = "";
      }
      catchUp();
    }
  } catch {
    // The nonce is kept, so sending again cannot store it twice.
    answer.innerHTML = refusal("The server did not answer. Send it again: it will be recorded only once.");
  }
  answer.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
  if (form.getAttribute("action") !== "do") return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  const busy = (state) => {
    form.ariaBusy = state;
    for (const button of all("button", form)) button.ariaDisabled = state;
  };
  busy("true");
  sending++;
  // The command box empties itself, which is guard enough, and a fast typist must not wait.
  const pause = new Promise((done) => setTimeout(done, form.id === "command" ? 0 : DOUBLE_CLICK_MS));
  await Promise.all([send(form, event.submitter), pause]);
  busy(null);
  setTimeout(() => sending--, DOUBLE_CLICK_MS);
});

document.addEventListener("click", (event) => {
  // The answer may have moved another button under the pointer by the second click.
  if (event.detail > 1 && event.target.closest(".desk button")) event.preventDefault();
  const chip = event.target.closest("[data-form]");
  if (!chip || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  for (const other of all("[data-form]")) {
    other.ariaCurrent = other === chip ? "true" : null;
    document.getElementById(other.dataset.form).hidden = other !== chip;
  }
  history.replaceState(null, "", chip.href);
  if (!event.detail) document.querySelector(".action:not([hidden]) :is(select, input:not([type=hidden]), button)").focus();
});

const jump = document.querySelector(".jump");
if (jump) new IntersectionObserver((seen) => (jump.hidden = seen.at(-1).isIntersecting)).observe(document.getElementById("desk"));

document.addEventListener("visibilitychange", listen);
addEventListener("pagehide", () => stream?.close());
addEventListener("pageshow", listen);
