// Decides whether the other scripts may take over. If not, it says why, and every form still works by loading a page.
// The oldest browser that they are written for is Safari 15.0. This file must run in any, so its syntax is old.
"use strict";

(function () {
  var root = document.documentElement;

  function giveUp(words) {
    var notice = document.getElementById("unfit") || document.createElement("p");
    notice.id = "unfit";
    notice.className = "notice warn";
    notice.setAttribute("role", "alert");
    notice.textContent = words;
    document.body.insertBefore(notice, document.body.firstChild);
    root.classList.remove("scripted");
  }

  // Browsers that have both of these have all else that we use.
  if (!(window.CSS && CSS.supports("aspect-ratio", "1") && root.replaceChildren)) {
    return giveUp(
      "This browser is too old for karmaledger. The page may look wrong, and will not update by itself. " +
        "Update it, or use another device: it takes Safari 15, or a Chrome, Edge or Firefox from 2022 or later."
    );
  }
  root.classList.add("scripted");
  // The replay's parts come later, and it speaks for them itself.
  addEventListener("error", function (event) {
    if (event.target.defer) giveUp("Part of this page did not arrive, so it may not update by itself. Load it again.");
  }, true);
})();
