// The way back from the manual. Its addresses hold no token, so only the browser knows where its reader came from.
"use strict";

(() => {
  const back = document.getElementById("back");
  const { referrer } = document;
  let from = referrer.startsWith(`${location.origin}/`) && !referrer.startsWith(back.href) ? referrer : "";
  try {
    from = sessionStorage.helpFrom = from || sessionStorage.helpFrom || "";
  } catch {
    // The browser keeps no storage.
  }
  if (!from && !window.opener) return;
  Object.assign(back, { href: from, hidden: false });
  back.onclick = (event) => {
    // The screen is still open in its own tab, as it was left.
    if (window.opener && !opener.closed) close();
    if (window.closed) event.preventDefault();
  };
})();
