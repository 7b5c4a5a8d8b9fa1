// Follows the campaign's entries, and says so when it cannot. Without it, a page is brought up to date by reloading.
"use strict";

(() => {
  const SILENCE_MS = 12_000; // The server speaks every five seconds.
  const FETCH_MS = 15_000;
  const RETRY_MS = 2_000;
  const GRACE_MS = 2_000; // A refresh or a reconnection that is quicker than this is not announced.

  const pulse = document.getElementById("pulse");
  const news = document.getElementById("news");
  const follows = "follows" in document.body.dataset;
  const timeline = document.getElementById("timeline");
  const every = (selector, root = document) => [...root.querySelectorAll(selector)];

  // Patching: the page is changed in place, so whatever the reader is in the middle of is left as it is.

  const KEPT = "#dock, [data-keep]";
  const isKept = (node) => node.matches?.(KEPT);

  /** Two nodes can stand for the same thing only if they have the same key. */
  function keyOf(node) {
    if (!(node instanceof Element)) return node.nodeName;
    const [tag, given] = [node.nodeName, (name) => node.getAttribute(name) ?? ""];
    if (given("id")) return `${tag}#${given("id")}`;
    if (tag === "FORM") {
      const fixed = every("input[type=hidden]:not([name=nonce], [name=seen])", node);
      return JSON.stringify([tag, given("action"), fixed.map((it) => [it.name, it.value])]);
    }
    const named = node.matches("option, button, [type=checkbox], [type=radio]") ? given("value") : given("href");
    return JSON.stringify([tag, given("type"), given("name"), named]);
  }

  /** What tells a card without an id from its neighbours. */
  const landmarks = (node) => (node instanceof Element ? every("[id], form, h2, h3", node) : []).map((it) => (it.matches("h2, h3") ? it.textContent : keyOf(it)));

  /** For each of the `fresh` nodes, the one of `old` that stands for the same thing, if any does. */
  function paired(old, fresh) {
    const unused = new Map();
    for (const node of old) {
      const key = keyOf(node);
      if (!unused.has(key)) unused.set(key, []);
      unused.get(key).push({ node, marks: new Set(landmarks(node)) });
    }
    const take = (node, choose) => {
      const candidates = unused.get(keyOf(node)) ?? [];
      const place = choose(candidates);
      return place < 0 ? undefined : candidates.splice(place, 1)[0]?.node;
    };
    const alike = fresh.map((node) => {
      const marks = landmarks(node);
      return marks.length ? take(node, (candidates) => candidates.findIndex((it) => marks.some((mark) => it.marks.has(mark)))) : undefined;
    });
    return fresh.map((node, place) => alike[place] ?? take(node, () => 0));
  }

  function patchChildren(parent, source) {
    const fresh = [...source.childNodes];
    const old = paired([...parent.childNodes], fresh);
    const wanted = fresh.map((node, place) => (old[place] ? patch(old[place], node) : node));
    const staying = new Set(wanted);
    for (const node of [...parent.childNodes]) if (!staying.has(node) && !isKept(node)) node.remove();
    let next = parent.firstChild;
    for (const node of wanted) {
      // Moving a node would take its focus and close its menus, so the others are moved around it.
      if (node === next || (node.parentNode === parent && inUse(node))) next = node.nextSibling;
      else parent.insertBefore(node, next);
    }
  }

  const OPEN = CSS.supports("selector(:popover-open)") ? "dialog[open], :popover-open" : "dialog[open]";
  const inUse = (node) => node.contains(document.activeElement) || node.matches?.(OPEN) || node.querySelector?.(OPEN);

  function patch(node, source) {
    if (isKept(node) || node.isEqualNode(source)) return node;
    if (!(node instanceof Element)) {
      node.data = source.data;
      return node;
    }
    // A field that was typed in or checked no longer follows its attributes, so they can be copied.
    for (const name of new Set([...node.getAttributeNames(), ...source.getAttributeNames()])) {
      if (name === "open" || name === "aria-busy" || node.getAttribute(name) === source.getAttribute(name)) continue;
      if (source.hasAttribute(name)) node.setAttribute(name, source.getAttribute(name));
      else node.removeAttribute(name);
    }
    const changed = node.matches("dd, [data-figure]") && node.textContent !== source.textContent;
    patchContents(node, source);
    if (changed) requestAnimationFrame(() => requestAnimationFrame(() => node.classList.add("changed")));
    return node;
  }

  function patchContents(node, source) {
    const chosen = node.matches("select") && node.length ? [...node.selectedOptions].map((it) => it.value) : null;
    patchChildren(node, source);
    if (!chosen) return;
    if (node.multiple) for (const option of node.options) option.selected = chosen.includes(option.value);
    else if (chosen.length) node.value = chosen[0]; // If that choice is gone, nothing is chosen in its place.
    else node.selectedIndex = -1;
  }

  // Following: "Live" means that the server has spoken lately, and that the page shows what it spoke of.

  let stream = null;
  let told = Number(document.body.dataset.head); // The last entry that was announced.
  let seal = ""; // The latest that the server gave.
  let readable = true; // Whether the server can read the campaign.
  let heard = 0; // When the stream at hand last spoke.
  let tried = 0; // When it was opened, or failed.
  let lastLive = Date.now();
  let behind = false;
  let refreshing = false;
  let again = false;
  let refreshFailed = 0;
  let sentUntil = 0;
  let submitted = 0;
  let fading;

  // A clock that was set back must not put off a deadline.
  const since = (time) => Math.abs(Date.now() - time);

  async function fetched(address, options) {
    const control = new AbortController();
    const timer = setTimeout(() => control.abort(), FETCH_MS);
    try {
      const response = await fetch(address, { ...options, signal: control.signal });
      // The link was replaced, and the server has a page that says so. A form on its way may be what replaced it.
      if (response.headers.has("X-No-Such-Link") && since(submitted) > 5000) location.reload();
      if (response.status === 403 || response.status >= 500) throw new Error(response.statusText);
      return await response.text();
    } finally {
      clearTimeout(timer);
    }
  }

  async function refreshOnce() {
    const fresh = new DOMParser().parseFromString(await fetched(location.href), "text/html");
    if (!fresh.body.dataset.head) throw new Error("Something else answered, such as a network's sign-in page.");
    // The link's hero has retired or come back, so the controls are not the same.
    if (fresh.getElementById("news")?.dataset.role !== news.dataset.role) return location.reload();
    for (const region of every("[data-live]")) {
      const source = fresh.getElementById(region.id);
      // A region inside another has been patched with it.
      if (source && !region.parentNode?.closest("[data-live]")) patchContents(region, source);
    }
    document.title = fresh.title;
    document.body.dataset.head = fresh.body.dataset.head;
    document.dispatchEvent(new Event("refreshed"));
  }

  /** One at a time. Calls that come meanwhile are answered by a single further run. */
  async function refresh() {
    behind = again = true;
    if (refreshing) return;
    refreshing = true;
    try {
      while (again) {
        again = false;
        await refreshOnce();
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
    "Catching up": "Not live: this page is behind, and is catching up.",
    "Not live": "Not live: the campaign cannot be read on the Judge's computer.",
  };

  function state() {
    if (since(heard) > SILENCE_MS) return "Reconnecting";
    if (!readable) return "Not live";
    if (!behind) return "Live";
    return follows ? "Catching up" : "Out of date";
  }

  function report() {
    const now = state();
    if (now === "Live") lastLive = Date.now();
    if (now === pulse.textContent || (WARNINGS[now] && since(lastLive) < GRACE_MS)) return;
    if (WARNINGS[pulse.textContent]) news.replaceChildren();
    pulse.textContent = now;
    pulse.classList.toggle("on", now === "Live");
    if (WARNINGS[now]) announce(WARNINGS[now]);
    if (now === "Out of date") announce("More has been recorded since. ", updateLink());
  }

  function onEntry(message) {
    const entry = JSON.parse(message.data);
    told = entry.entry;
    if (Date.now() < sentUntil || !(follows || timeline) || WARNINGS[pulse.textContent]) return;
    announce(`#${entry.entry} ${entry.text[0] ?? ""}`);
    fading = setTimeout(() => news.replaceChildren(), 4000);
  }

  function onHead(message) {
    const given = JSON.parse(message.data).seal;
    heard = Date.now();
    readable = Boolean(given);
    if (readable && given !== seal) {
      const head = parseInt(given);
      // A new seal under the same number means that the campaign's file was replaced.
      const shown = head === Number(document.body.dataset.head) && head !== parseInt(seal);
      if (seal || !shown) document.dispatchEvent(new CustomEvent("entry", { detail: head }));
      seal = given;
      if (!shown && (follows || refreshing)) refresh();
      else if (!shown) behind = !timeline;
    }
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
  document.addEventListener("sending", () => (sentUntil = Date.now() + FETCH_MS));
  document.addEventListener("sent", () => {
    sentUntil = Date.now() + 500;
    if (follows || !timeline) refresh();
  });
  addEventListener("submit", (event) => event.defaultPrevented || (submitted = Date.now()));

  function resume() {
    lastLive = Date.now();
    pulse.textContent = "";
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
