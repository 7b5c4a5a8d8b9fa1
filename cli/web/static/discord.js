// Keeps the Discord page true while the bot connects, drops out or is given a channel.
"use strict";

(() => {
  const LOOK_MS = 2_000;
  const region = document.getElementById("connection");
  const look = coalesced(async () => {
    if (document.hidden) return;
    try {
      // A code is shown only once, so the page is drawn again only when something has changed.
      const response = await fetch("discord?standing");
      if (!response.ok || (await response.text()) === region.dataset.standing) return;
      const fresh = (await fetchPage("discord")).getElementById("connection");
      region.dataset.standing = fresh.dataset.standing;
      patchContents(region, fresh);
    } catch {
      // live.js says that the page is not live.
    }
  });
  history.replaceState(null, ""); // Or the browser would keep what was posted, to send it again at a reload.
  setInterval(look, LOOK_MS);
  document.addEventListener("visibilitychange", look);
})();
