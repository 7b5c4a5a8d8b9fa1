// Keeps copies of a player's pages on their device, for worker.js to answer with. On such a copy, it says how old that is.
"use strict";

(() => {
  const ROOT = new URL("../", location.href).href;
  const MOST_PAGES = 100;
  const LOOK_MS = 2_000;
  const IN_SESSION_MS = 60_000; // To copy at every roll would cost the server more than the game does.
  const RETRY_MS = 5_000;
  const HEADERS = { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": "default-src 'self'; form-action 'none'" };

  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  /** Takes out whatever could be pressed, or would ask the server. A figure that is a button stays, as words. */
  function disarm(page) {
    const holders = all("main :is(section, details, .card)", page).filter((it) => it.querySelector("button")).reverse();
    for (const [selector, tag] of [["button.opens", "span"], ["button.meter", "p"], ["form.figures, form.notice", "div"]]) {
      for (const it of all(selector, page)) it.replaceWith(element(tag, { className: it.className.replace("opens", "") }, ...it.childNodes));
    }
    for (const it of all("form, button, input, #dock, #pulse, #news, #unfit, .starts", page)) it.remove();
    for (const it of all("script", page)) if (!/\/(page|keep)\.js/.test(it.getAttribute("src"))) it.remove();
    for (const it of all(".control", page)) it.classList.remove("control");
    for (const it of all("[style]", page)) it.removeAttribute("style");
    page.body.classList.remove("docked", "with-column");
    page.getElementById("more-pages")?.removeAttribute("open");
    // What held only buttons.
    const words = (it) => [...it.children].some((child) => !child.matches("h2, h3, summary, .label") && child.textContent.trim());
    for (const it of holders) if (!words(it)) it.remove();
  }

  async function keep(address, page) {
    const copies = await caches.open(ROOT);
    disarm(page);
    page.body.dataset.kept = Date.now();
    for (const it of all("link[rel=stylesheet], script, img", page)) {
      const asset = new URL(it.getAttribute("href") ?? it.getAttribute("src"), address);
      if (!(await copies.match(asset))) await copies.add(asset);
    }
    const headers = { ...HEADERS, "X-Head": page.body.dataset.head ?? "" };
    await copies.put(address, new Response(`<!doctype html>${page.documentElement.outerHTML}`, { headers }));
    const pages = (await copies.keys()).filter(({ url }) => !url.includes("/static/"));
    await Promise.all(pages.slice(0, -MOST_PAGES).map((oldest) => copies.delete(oldest)));
  }

  async function fetchAndKeep(address) {
    const page = await fetchPage(address);
    if (page.querySelector("script[data-keeps]")) await keep(String(address), page);
    return page;
  }

  /** The pages of a seat that its player would look for, whether or not they have been to them. */
  async function keepSeat(seat) {
    const sheet = (await fetchAndKeep(seat)).querySelector("a.reader")?.getAttribute("href");
    const own = sheet ? [sheet, sheet.replace("sheet?", "statement?"), "requests"] : [];
    for (const name of [...own, "log", "sessions", "briefing", "../home/"]) await fetchAndKeep(new URL(name, seat));
  }

  /** Copies them again if anything was recorded since, and `wait` has passed. */
  function round(seat, head, wait) {
    const [copied, at] = JSON.parse(sessionStorage.getItem(seat)) ?? [];
    if ((head && head === copied) || Math.abs(Date.now() - at) < wait) return;
    sessionStorage.setItem(seat, JSON.stringify([head, Date.now()]));
    keepSeat(seat).catch(() => sessionStorage.setItem(seat, JSON.stringify([0, Date.now()])));
  }

  function keepUp() {
    // A full or private browser keeps nothing, and the page works all the same.
    const keepThis = () => keep(location.href.split("#")[0], document.cloneNode(true)).catch(() => {});
    keepThis();
    document.addEventListener("refreshed", keepThis);
    let head = Number(document.body.dataset.head);
    if (!head) return all(".listed h2 a:not([href$='-judge/'])").forEach(({ href }) => round(href, 0, IN_SESSION_MS));
    document.addEventListener("entry", ({ detail }) => (head = detail));
    const seat = new URL("./", location.href).href;
    setInterval(() => round(seat, head, document.getElementById("in-session") ? IN_SESSION_MS : RETRY_MS), LOOK_MS);
    // The phone is being put away, perhaps until next week.
    document.addEventListener("visibilitychange", () => document.hidden && round(seat, head, 0));
  }

  function age(ms) {
    const units = [["day", 86_400_000], ["hour", 3_600_000], ["minute", 60_000]];
    const [unit, size] = units.find(([, size]) => ms >= size) ?? [];
    return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(ms / size), unit) : "a moment ago";
  }

  async function showCopy(made) {
    const copies = await caches.open(ROOT);
    const kept = new Set((await copies.keys()).map(({ url }) => url));
    const table = await copies.match(new URL("./", location.href));
    const behind = Number(table?.headers.get("X-Head")) > Number(document.body.dataset.head);
    const notice = element("p", { id: "kept", className: "notice warn", role: "status" });
    const when = new Date(made).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const since = behind ? ", and more was recorded after it: the table has the later figures" : "";
    const tell = () => (notice.textContent = `No connection. This is a copy from ${age(Date.now() - made)} (${when})${since}. It will catch up by itself.`);
    tell();
    document.getElementById("main").prepend(notice);
    setInterval(async () => {
      if (document.hidden) return;
      const answer = await fetch(`${ROOT}health`, { signal: deadline(RETRY_MS) }).catch(() => null);
      answer?.ok ? location.reload() : tell();
    }, RETRY_MS);
    for (const link of all("a[href]")) {
      if (kept.has(link.href.split("#")[0])) continue;
      link.matches(".button, .fix, nav a") ? link.remove() : link.replaceWith(element("span", { className: link.className.replace("why", "") }, ...link.childNodes));
    }
  }

  if (document.body.dataset.kept) showCopy(Number(document.body.dataset.kept));
  else if ("serviceWorker" in navigator) {
    // People type the server's address without its last slash.
    navigator.serviceWorker.register(`${ROOT}worker.js`, { scope: ROOT.slice(0, -1) }).catch(() => {});
    if ("keeps" in document.currentScript.dataset) keepUp();
  }
})();
