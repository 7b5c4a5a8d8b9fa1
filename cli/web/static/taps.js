// A tap does not act on a button that stores something and has only just come under the finger.
"use strict";

// Nobody reads a button faster than this.
const READING_MS = 1200;
// A finger that lands this near to its last tap has not aimed again.
const SAME_SPOT_PX = 12;

/** `shifting(change, opened)` changes the page. `opened` is a menu that the reader asked for, and may know by heart. */
const shifting = (() => {
  const NOTICE_MS = 4000;
  const NOTICE = "That button had only just moved there, so your last tap did nothing. Read it, then tap again.";

  let shifts = [];
  let notice = null;
  // The last tap may have loaded this page.
  let lastTap = remembered();
  let answeredAt = performance.now();

  function remembered(tap) {
    try {
      if (tap) sessionStorage.lastTap = JSON.stringify({ x: tap.x, y: tap.y });
      return JSON.parse(sessionStorage.lastTap ?? "null");
    } catch {
      return null; // The browser keeps no storage.
    }
  }

  function stores(button) {
    if (button?.type !== "submit" || button.form?.getAttribute("method") !== "post") return false;
    const press = button.name === "press" ? JSON.parse(button.value) : {};
    return !(press.menu || press.form) && (!press.blanks || Boolean(button.closest(".pad")));
  }

  /** The same for a button that is drawn again to do the same thing. Undo is one button, whatever it would take back. */
  function meaning(button) {
    if (button.dataset.amends) return button.className;
    const value = button.name === "press" ? { ...JSON.parse(button.value), seen: 0 } : button.value;
    const fixed = all("input[type=hidden]:not([name=nonce], [name=seen])", button.form).map((input) => input.value);
    const about = button.closest(".offer")?.firstElementChild.textContent;
    return JSON.stringify([button.form.getAttribute("action"), button.name, value, fixed, about]);
  }

  function layout() {
    const shown = all("button").filter((button) => stores(button) && !button.closest("details:not([open])"));
    const places = shown.map((button) => ({ button, does: meaning(button), box: button.getBoundingClientRect() }));
    return { places, dock: document.getElementById("dock")?.getBoundingClientRect() };
  }

  const holds = (box, x, y) => box && box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;

  /** Whether a shift brought the button to where it is tapped. Any scrolling since is the reader's own. */
  function brought({ before, after, opened }, button, tap) {
    const wasRedrawn = (found) => found.does === tap.does && found.box.width && !found.button.isConnected;
    const place = after.places.find((found) => found.button === button) ?? after.places.find(wasRedrawn);
    if (!place || opened?.contains(button)) return false;
    const now = button.getBoundingClientRect();
    const [x, y] = [tap.x - now.left + place.box.left, tap.y - now.top + place.box.top];
    const uncovered = !button.closest("#dock") && holds(before.dock, x, y) && !holds(after.dock, x, y);
    return uncovered || !before.places.some(({ does, box }) => does === place.does && holds(box, x, y));
  }

  function isTooSoon(button, tap) {
    const isRecent = (time) => tap.at - time < READING_MS;
    const stayed = lastTap && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < SAME_SPOT_PX;
    if (stayed && lastTap.does !== tap.does && isRecent(answeredAt)) return true;
    return shifts.some((shift) => isRecent(shift.at) && brought(shift, button, tap));
  }

  function tell() {
    const shown = (notice = Object.assign(document.createElement("p"), { className: "notice warn too-soon", textContent: NOTICE }));
    shown.setAttribute("role", "status");
    document.body.append(shown);
    setTimeout(() => shown.remove(), NOTICE_MS);
  }

  function onClick(event) {
    // A key acts on the button that has the focus, wherever that has moved.
    if (!event.detail) return;
    notice?.remove();
    const button = event.target.closest("button");
    const tap = { at: event.timeStamp, x: event.clientX, y: event.clientY, does: stores(button) && meaning(button) };
    if (tap.does && isTooSoon(button, tap)) {
      event.preventDefault();
      event.stopPropagation();
      tell();
    } else {
      [lastTap, answeredAt] = [tap, tap.at];
      remembered(tap);
    }
  }

  addEventListener("click", onClick, { capture: true });
  document.addEventListener("sent", () => (answeredAt = performance.now()));

  return (change, opened) => {
    const before = layout();
    change();
    const at = performance.now();
    // A tap that waited for this work to end is older than `at`.
    shifts = [...shifts.filter((shift) => at - shift.at < 2 * READING_MS), { at, before, after: layout(), opened }];
  };
})();
