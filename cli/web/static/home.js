// Small helps for the home page and the Judge's own pages. All of them work without it.
"use strict";

(() => {
  const files = document.getElementById("files");
  const checkSize = () => {
    const size = [...files.files].reduce((sum, file) => sum + file.size, 0);
    const largest = Number(files.dataset.largest);
    files.setCustomValidity(size > largest ? `That is more than the limit of ${largest / 1e6} MB.` : "");
    return files.reportValidity();
  };
  if (files) {
    files.addEventListener("change", checkSize);
    addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      files.files = event.dataTransfer.files;
      if (checkSize()) files.form.querySelector("button").click();
    });
  }

  // An import's options have forms of their own. If one was changed, Store it first shows the file as read that way.
  let unsent = null;
  addEventListener("input", ({ target }) => (unsent = target.closest("details form[action^=import]") ?? unsent));
  addEventListener("click", (event) => {
    if (!unsent || event.defaultPrevented || !event.target.closest("button[name=seal]")) return;
    event.preventDefault();
    unsent.querySelector("button").click();
  });

  // Example prices, or the fault, as a house rule is typed.
  for (const part of all("[data-look]")) {
    const look = coalesced(async () => {
      const body = new URLSearchParams([["_do", "look"], ...all("input, select", part).map((it) => [it.name, it.value])]);
      const response = await fetch("house-rules", { method: "POST", body }).catch(() => null);
      part.querySelector(".look").innerHTML = response?.ok ? await response.text() : ""; // Escaped by our templates.
    });
    part.addEventListener("input", look);
    if (!part.matches("form")) part.addEventListener("focusin", look);
  }

  // A trial's progress, once its verdict has come. The style does this sooner, where it can.
  if (document.querySelector(".streamed > :not(.reached, .stop)")) for (const part of all(".reached, .stop")) part.remove();

  // The home page's lists. A page that is out of sight asks nothing of the server.
  const RENEW_MS = 30_000;
  const lists = document.getElementById("lists");
  if (lists) {
    const stale = Object.assign(document.createElement("p"), { id: "stale", className: "notice warn", role: "status" });
    stale.textContent = "The server does not answer, so this page may be out of date. It will catch up by itself.";
    const renew = coalesced(async () => {
      if (document.hidden) return;
      try {
        const response = await fetch("./?again", { signal: deadline(RENEW_MS / 2) });
        if (response.headers.has("X-No-Such-Link")) return location.assign("./"); // Signed out.
        const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("lists");
        if (!response.ok || !fresh) throw new Error("Something else answered.");
        patchContents(lists, fresh);
        stale.remove();
        document.dispatchEvent(new Event("refreshed"));
      } catch {
        if (!stale.isConnected) lists.before(stale);
      }
    });
    setInterval(renew, RENEW_MS);
    document.addEventListener("visibilitychange", renew);
    addEventListener("online", renew);
    addEventListener("pageshow", (event) => event.persisted && renew());
  }

  // A second press, while the first is on its way, must not make a second campaign.
  const BUSY_MS = 15_000;
  const rest = (form, busy) => {
    form.ariaBusy = busy;
    for (const button of form.querySelectorAll("button")) button.ariaDisabled = busy;
  };
  addEventListener("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented || form.method !== "post") return;
    if (form.ariaBusy === "true") return event.preventDefault();
    rest(form, "true");
    setTimeout(rest, BUSY_MS, form, null);
  });
  addEventListener("pageshow", () => document.querySelectorAll("form[aria-busy]").forEach((form) => rest(form, null)));
})();
