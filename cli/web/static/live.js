// Follows the campaign's entries. Without it, a page is brought up to date by reloading.
"use strict";

const pulse = document.getElementById("pulse");
const news = document.getElementById("news");
const follows = "follows" in document.body.dataset;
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

// actions.js announces what this page sends, so that one's own entry is not told as news.
document.addEventListener("sending", () => sending++);
document.addEventListener("sent", () => {
  catchUp();
  setTimeout(() => sending--, 500);
});

document.addEventListener("visibilitychange", listen);
addEventListener("pagehide", () => stream?.close());
addEventListener("pageshow", listen);
