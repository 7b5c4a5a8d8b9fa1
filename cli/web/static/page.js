// What every page shares, on the server and on disk.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** A signal that aborts a fetch after `ms`. Safari 15 has no AbortSignal.timeout. */
function deadline(ms) {
  const control = new AbortController();
  setTimeout(() => control.abort(), ms);
  return control.signal;
}

/** Gives `region` new contents, keeping the reader's focus and marking the figures that changed. */
function refill(region, html) {
  const figures = () =>
    all(".hero dd", region).map((dd) => [dd.closest(".hero").querySelector("h2").textContent + dd.previousElementSibling.textContent, dd]);
  const before = new Map(figures().map(([name, dd]) => [name, dd.textContent]));
  const stops = () => all("a, button, summary, [tabindex]", region);
  const focused = stops().indexOf(document.activeElement);

  region.innerHTML = html; // Made and escaped by karmaledger's own templates.

  if (focused >= 0) stops()[focused]?.focus({ preventScroll: true });
  for (const [name, dd] of figures()) {
    if (before.has(name) && before.get(name) !== dd.textContent) dd.classList.add("changed");
  }
}

async function fetchPage(address) {
  const response = await fetch(address, { signal: deadline(10_000) });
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

async function copyFrom(button) {
  const source = document.getElementById(button.dataset.copyFrom);
  try {
    await navigator.clipboard.writeText(source.value);
  } catch {
    // Browsers give no clipboard to a page on the local network.
    source.hidden = false;
    source.select();
    if (!document.execCommand("copy")) return void (button.textContent = "Copy the selected text");
    source.hidden = true;
    button.focus();
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), 4000);
}

if (location.hash === "#print") {
  history.replaceState(null, "", location.pathname + location.search); // Or a reload would print again.
  addEventListener("load", () => print());
}
document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) print();
  if (target.closest("[data-print-shared]")) open(`${document.getElementById("shared").href}#print`);
  if (target.dataset.copyFrom) copyFrom(target);
});

// The More menu closes as a menu does: by a choice, a tap elsewhere, or Escape.
document.addEventListener("click", ({ target }) => {
  if (!target.closest("#more-pages summary")) document.getElementById("more-pages")?.removeAttribute("open");
});
document.addEventListener("keydown", ({ key }) => {
  const menu = document.querySelector("#more-pages[open]");
  if (key !== "Escape" || !menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
