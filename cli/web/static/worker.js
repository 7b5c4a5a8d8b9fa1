// The service worker. When the server cannot be reached, it answers with the copies that keep.js has made.
"use strict";

const COPIES = new URL("./", location.href).href;
const PATIENCE_MS = 8_000; // A phone with one bar waits for minutes before it gives up.
const UNREACHABLE = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><meta http-equiv="refresh" content="10"><title>No connection</title>
<h1>No connection</h1><p>The server cannot be reached, and this device has no copy of this page. It tries again by itself.</p>`;

/** The copy of that page, or else the way to its campaign's first page, or to the home page. */
async function copyFor({ url, mode }) {
  const kept = (address) => caches.match(address, { cacheName: COPIES });
  const copy = await kept(url);
  if (copy || mode !== "navigate") return copy;
  for (const address of [new URL("./", url).href, `${COPIES}home/`]) {
    if (await kept(address)) return Response.redirect(address);
  }
}

async function answer(request) {
  // The address of a style or a script names its edition, so a copy of one is never out of date.
  const asset = request.destination !== "document" && (await copyFor(request));
  if (asset) return asset;
  const asked = fetch(request).catch(() => null);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  // Only a page that has a copy of its own gives up waiting. Any other may just be slow to make.
  const impatient = late.then(() => caches.match(request.url, { cacheName: COPIES })).then((copy) => copy ?? asked);
  const response = await Promise.race([asked, impatient]);
  if (response?.headers.has("X-No-Such-Link")) await caches.delete(COPIES);
  if (response && response.status < 502) return response;
  const copy = await copyFor(request);
  // The application's own refusal says more than this worker can. A proxy's has no such policy.
  if (copy || response?.headers.has("Content-Security-Policy")) return copy ?? response;
  return new Response(UNREACHABLE, { status: 503, headers: { "Content-Type": "text/html" } });
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  // What scripts fetch goes straight to the server, so that a live page never takes a copy for news.
  const { method, destination, url } = event.request;
  if (!`${url}/`.startsWith(COPIES)) return; // Another program's, whose path begins like ours.
  if (method === "GET" && ["document", "style", "script", "image"].includes(destination)) event.respondWith(answer(event.request));
});
