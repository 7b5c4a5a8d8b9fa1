// Follows the campaign's entries, and says so when it cannot. Without it, a page is brought up to date by reloading.
"use strict";

(() => {
  // It is loaded after the scripts behind the buttons, so that it never says Live without them.
  if (!document.querySelector("html.scripted")) return;

  const SILENCE_MS = 12_000; // The server speaks every five seconds.
  const FETCH_MS = 15_000;
  const RETRY_MS = 2_000;
  const GRACE_MS = 2_000; // A refresh or a reconnection that is quicker than this is not announced.
  const NEWS_LINES = 5;
  const NEWS_MS = 3_000;
  const WHISPER_MS = 10_000; // Nobody says it aloud.
  const NEWS_LINE_MS = 1_000;

  const pulse = document.getElementById("pulse");
  const news = document.getElementById("news");
  const follows = "follows" in document.body.dataset;
  const timeline = document.getElementById("timeline");

  // "Live" means that the server has spoken lately, and that the page shows what it spoke of.

  let stream = null;
  let told = Number(document.body.dataset.head); // The last entry that was announced.
  let seal = ""; // The latest that the server gave.
  let readable = true; // Whether the server can read the campaign.
  let heard = 0; // When the stream at hand last spoke.
  let tried = 0; // When it was opened, or failed.
  let lastLive = Date.now();
  let behind = false;
  let refreshing = false;
  const wanted = new Set(); // The seals that were heard of while the page was loading.
  let loadedSeal;
  let refreshFailed = 0;
  let sentUntil = 0;
  let submitted = 0;
  let fading;
  let crowded = false; // Whether the server gives this device no more streams.

  // A clock that was set back must not put off a deadline.
  const since = (time) => Math.abs(Date.now() - time);

  async function fetched(address, options) {
    const response = await fetch(address, { ...options, signal: deadline(FETCH_MS) });
    // The link was replaced, and the server has a page that says so. A form on its way may be what replaced it.
    if (response.headers.has("X-No-Such-Link") && since(submitted) > 5000) location.reload();
    if (address === "events") crowded = response.status === 429;
    if (response.status === 403 || response.status >= 500) throw new Error(response.statusText);
    return response.text();
  }

  async function refreshOnce() {
    const fresh = new DOMParser().parseFromString(await fetched(location.href), "text/html");
    if (!fresh.body.dataset.head) throw new Error("Something else answered, such as a network's sign-in page.");
    // The link's hero has retired or come back, so the controls are not the same.
    if (fresh.getElementById("news")?.dataset.role !== news.dataset.role) return location.reload();
    shifting(() => {
      for (const region of all("[data-live]")) {
        const source = fresh.getElementById(region.id);
        // A region inside another has been patched with it.
        if (source && !region.parentNode?.closest("[data-live]")) patchContents(region, source);
      }
    });
    document.title = fresh.title;
    document.body.dataset.head = fresh.body.dataset.head;
    loadedSeal = fresh.querySelector("#seal code")?.textContent;
    document.dispatchEvent(new Event("refreshed"));
  }

  /** One at a time. Calls that come meanwhile are answered by a single further run, unless they wanted a seal that came. */
  async function refresh(wantedSeal = "any") {
    behind = true;
    wanted.add(wantedSeal);
    if (refreshing) return;
    refreshing = true;
    try {
      while (wanted.size) {
        wanted.clear();
        await refreshOnce();
        wanted.delete(loadedSeal);
      }
      behind = false;
    } catch {
      refreshFailed = Date.now();
    }
    refreshing = false;
    report();
  }

  function announce(text, ...more) {
    clearTimeout(fading);
    const line = document.createElement("p");
    line.append(text, ...more);
    news.replaceChildren(line);
  }

  const updateLink = () => Object.assign(document.createElement("a"), { href: "", textContent: "Update this page" });

  const WARNINGS = {
    Reconnecting: "Not live: the connection is lost, so this page may be out of date. It will catch up by itself.",
    Waiting: "Not live: this device has too many pages open. Close some, and this one will catch up by itself.",
    "Catching up": "Not live: this page is behind, and is catching up.",
    "Not live": "Not live: the campaign cannot be read on the Judge's computer.",
  };

  function state() {
    if (since(heard) > SILENCE_MS) return crowded ? "Waiting" : "Reconnecting";
    if (!readable) return "Not live";
    if (!behind) return "Live";
    return follows ? "Catching up" : "Out of date";
  }

  let reported = "";

  function report() {
    const now = state();
    if (now === "Live") lastLive = Date.now();
    if (now === reported || (WARNINGS[now] && since(lastLive) < GRACE_MS)) return;
    if (WARNINGS[reported]) news.replaceChildren();
    pulse.textContent = reported = now;
    pulse.classList.toggle("on", now === "Live");
    if (WARNINGS[now]) announce(WARNINGS[now]);
    if (now === "Out of date") announce("More has been recorded since. ", updateLink());
  }

  function onEntry(message) {
    const entry = JSON.parse(message.data);
    told = entry.entry;
    // A result that stayed on this page must not outlive its entry.
    for (const card of all("#result [data-entry]")) {
      const shown = Number(card.dataset.entry);
      if (!entry.struck?.some(([first, last]) => first <= shown && shown <= last)) continue;
      const words = Object.assign(document.createElement("p"), { textContent: "That was taken back." });
      shifting(() => card.replaceChildren(card.querySelector(".close"), words));
    }
    // News of a later entry may repeat the words that are taken back.
    if (Number(news.firstElementChild?.dataset.about) >= entry.withdraws) news.replaceChildren();
    if (!entry.words.length) return; // It is not for this reader.
    if (Date.now() < sentUntil || !(follows || timeline) || WARNINGS[reported]) return;
    // An entry's first line says what was tried. How it went comes after.
    const lines = entry.words.slice(0, NEWS_LINES);
    announce(`#${entry.entry} ${lines.join("\n")}`);
    news.firstChild.dataset.about = entry.entry;
    news.firstChild.classList.toggle("whisper", entry.whisper);
    fading = setTimeout(() => news.replaceChildren(), (entry.whisper ? WHISPER_MS : NEWS_MS) + lines.length * NEWS_LINE_MS);
  }

  function onHead(message) {
    const { seal: given, alarm = false } = JSON.parse(message.data);
    heard = Date.now();
    crowded = false;
    readable = Boolean(given);
    if (readable && given !== seal) {
      const head = parseInt(given);
      // A new seal under the same number means that the campaign's file was replaced.
      const shown = head === Number(document.body.dataset.head) && head !== parseInt(seal);
      if (seal || !shown) document.dispatchEvent(new CustomEvent("entry", { detail: head }));
      seal = given;
      if (!shown && (follows || refreshing)) refresh(given);
      else if (!shown) behind = !timeline;
    } else if (readable && follows && alarm !== Boolean(document.querySelector("#alarm form"))) refresh();
    report();
  }

  function hangUp() {
    stream?.close();
    stream = null;
    heard = 0;
    tried = Date.now();
  }

  function listen() {
    hangUp();
    // A browser allows six connections to a server, so tabs in the background give theirs up.
    if (document.hidden) return;
    stream = new EventSource(`events?after=${told}&beats=1`);
    stream.onmessage = onEntry;
    stream.addEventListener("head", onHead);
    // A browser gives up for good after an answer such as 502, so `watch` does all the reconnecting.
    stream.onerror = () => {
      hangUp();
      fetched("events", { method: "HEAD" }).catch(() => {}); // Finds out whether the link was replaced.
    };
  }

  /** It goes by the clock, since timers stand still while a device sleeps. */
  function watch() {
    if (document.hidden) return;
    if (stream ? since(heard || tried) > SILENCE_MS : since(tried) >= RETRY_MS) listen();
    if (follows && behind && !refreshing && since(refreshFailed) >= RETRY_MS) refresh();
    report();
  }

  // actions.js announces what this page sends, so that one's own entry is not told as news.
  document.addEventListener("sending", () => {
    sentUntil = Date.now() + FETCH_MS;
    if (reported === "Live") news.replaceChildren(); // Old news would cover the answer.
  });
  document.addEventListener("sent", () => {
    sentUntil = Date.now() + 500;
    if (follows || !timeline) refresh();
  });
  addEventListener("submit", (event) => event.defaultPrevented || (submitted = Date.now()));

  function resume() {
    lastLive = Date.now();
    pulse.textContent = reported = "";
    pulse.classList.remove("on");
    news.replaceChildren();
    listen();
  }

  document.addEventListener("visibilitychange", resume);
  addEventListener("pageshow", resume);
  addEventListener("online", listen);
  addEventListener("pagehide", hangUp);
  setInterval(watch, 500);
})();
