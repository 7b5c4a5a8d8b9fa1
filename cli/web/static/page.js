// What every page shares, on the server and on disk.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Gives `region` new contents, keeping the reader's place and marking the numbers that changed. */
function refill(region, html) {
  const figures = () =>
    all(".party article", region.parentNode).flatMap((card) =>
      all("dd", card).map((dd) => [card.querySelector("h2").textContent + dd.previousElementSibling.textContent, dd]),
    );
  const before = new Map(figures().map(([name, dd]) => [name, dd.textContent]));
  const folds = all("details[id]", region).map((it) => [it.id, it.open]);
  const scrolled = all(".scroll", region).map((it) => it.scrollLeft);
  const stops = () => all("a, button, summary, [tabindex]", region);
  const focused = stops().indexOf(document.activeElement);
  const address = document.activeElement?.href;

  region.innerHTML = html; // Made and escaped by karmaledger's own templates.

  for (const [id, open] of folds) document.getElementById(id)?.toggleAttribute("open", open);
  all(".scroll", region).forEach((it, index) => (it.scrollLeft = scrolled[index] ?? 0));
  if (focused >= 0) (stops().find((it) => address && it.href === address) ?? stops()[focused])?.focus({ preventScroll: true });
  for (const [name, dd] of figures()) {
    if (before.has(name) && before.get(name) !== dd.textContent) dd.classList.add("changed");
  }
  offerPrinting();
}

async function fetchPage(address) {
  const response = await fetch(address);
  const html = response.headers.get("content-type")?.startsWith("text/html");
  if (!html) throw new Error(await response.text());
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** Runs `work` one at a time. Calls that come meanwhile are answered by a single further run. */
function coalesced(work) {
  let running = null;
  let again = false;
  return () => {
    again = true;
    return (running ??= (async () => {
      try {
        while (again) {
          again = false;
          await work();
        }
      } finally {
        running = null;
      }
    })());
  };
}

function offerPrinting() {
  for (const button of all("[data-print]")) {
    button.hidden = false;
    button.onclick = () => print();
  }
}

offerPrinting();
// The More menu closes as a menu does: by a tap elsewhere, or Escape.
document.addEventListener("click", ({ target }) => {
  if (!target.closest("#more-pages")) document.getElementById("more-pages")?.removeAttribute("open");
});
document.addEventListener("keydown", ({ key }) => {
  const menu = document.querySelector("#more-pages[open]");
  if (key !== "Escape" || !menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
