// Keeps copies of a player's pages on their device, for worker.js to answer with. On such a copy, it says how old that is.
"use strict";

(() => {
  const ROOT = new URL("../", location.href).href;
  const MOST_PAGES = 100;
  const FIRST_ROUND_MS = 2_000; // The page at hand loads first.
  const ROUND_MS = 60_000;
  const RETRY_MS = 5_000;
  const HEADERS = { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": "default-src 'self'; form-action 'none'" };

  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  /** Takes out whatever could be pressed, or would ask the server. A figure that is a button stays, as words. */
  function disarm(page) {
    const holders = all("main :is(section, details, .card):has(button)", page).reverse();
    for (const [selector, tag] of [["button.opens", "span"], ["button.meter", "p"], ["form.figures", "div"]]) {
      for (const it of all(selector, page)) it.replaceWith(element(tag, { className: it.className.replace("opens", "") }, ...it.childNodes));
    }
    for (const it of all("form, button, input, #dock, #pulse, #news, .starts", page)) it.remove();
    for (const it of all("script", page)) if (!/\/(page|keep)\.js/.test(it.getAttribute("src"))) it.remove();
    for (const it of all(".control", page)) it.classList.remove("control");
    for (const it of all("[style]", page)) it.removeAttribute("style");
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
    await copies.put(address, new Response(`<!doctype html>${page.documentElement.outerHTML}`, { headers: HEADERS }));
    const pages = (await copies.keys()).filter(({ url }) => !url.includes("/static/"));
    await Promise.all(pages.slice(0, -MOST_PAGES).map((oldest) => copies.delete(oldest)));
  }

  /** The pages that a player would look for, whether or not they have been to them. */
  async function keepOwn() {
    const sheet = document.querySelector("a.reader")?.href;
    const own = sheet ? [sheet, sheet.replace("/sheet?", "/statement?"), "requests"] : [];
    for (const name of ["./", ...own, "log", "sessions", "briefing", "../home/"]) {
      const response = await fetch(name);
      if (response.ok) await keep(response.url, new DOMParser().parseFromString(await response.text(), "text/html"));
    }
  }

  /** Copies them again if anything was recorded since, and `wait` has passed. */
  function round(wait) {
    const seat = new URL("./", location.href).href;
    const [head, at] = JSON.parse(sessionStorage.getItem(seat)) ?? [];
    if (head === document.body.dataset.head || Math.abs(Date.now() - at) < wait) return;
    sessionStorage.setItem(seat, JSON.stringify([document.body.dataset.head, Date.now()]));
    keepOwn().catch(() => sessionStorage.removeItem(seat));
  }

  function keepUp() {
    // A full or private browser keeps nothing, and the page works all the same.
    const keepThis = () => keep(location.href.split("#")[0], document.cloneNode(true)).catch(() => {});
    keepThis();
    document.addEventListener("refreshed", keepThis);
    if (!document.body.dataset.head) return; // The home page.
    setTimeout(round, FIRST_ROUND_MS, ROUND_MS);
    setInterval(round, ROUND_MS / 4, ROUND_MS);
    // The phone is being put away, perhaps until next week.
    document.addEventListener("visibilitychange", () => document.hidden && round(RETRY_MS));
  }

  function age(ms) {
    const units = [["day", 86_400_000], ["hour", 3_600_000], ["minute", 60_000]];
    const [unit, size] = units.find(([, size]) => ms >= size) ?? [];
    return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(ms / size), unit) : "a moment ago";
  }

  async function showCopy(made) {
    const notice = element("p", { id: "kept", className: "notice warn", role: "status" });
    const when = new Date(made).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const tell = () => (notice.textContent = `No connection. This is a copy from ${age(Date.now() - made)} (${when}). It will catch up by itself.`);
    tell();
    document.getElementById("main").prepend(notice);
    setInterval(async () => {
      if (document.hidden) return;
      const answer = await fetch(`${ROOT}health`, { signal: AbortSignal.timeout(RETRY_MS) }).catch(() => null);
      answer?.ok ? location.reload() : tell();
    }, RETRY_MS);
    const kept = new Set((await (await caches.open(ROOT)).keys()).map(({ url }) => url));
    for (const link of all("a[href]")) {
      if (kept.has(link.href.split("#")[0])) continue;
      link.matches(".button, .fix, nav a") ? link.remove() : link.replaceWith(element("span", { className: link.className.replace("why", "") }, ...link.childNodes));
    }
  }

  if (document.body.dataset.kept) showCopy(Number(document.body.dataset.kept));
  else if ("serviceWorker" in navigator) {
    navigator.serviceWorker.register(`${ROOT}worker.js`).catch(() => {});
    if ("keeps" in document.currentScript.dataset) keepUp();
  }
})();
