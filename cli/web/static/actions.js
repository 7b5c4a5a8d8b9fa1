// Sends forms without leaving the page. They work without it too, by reloading.
"use strict";

const DOUBLE_CLICK_MS = 500;
const SEND_TIMEOUT_MS = 10_000;
// After a form sent without scripts, the page at hand is the front page.
if (location.pathname.endsWith("/do")) history.replaceState(null, "", "./");

function refusal(text) {
  const box = Object.assign(document.createElement("div"), { className: "answer refused", textContent: text });
  box.setAttribute("role", "alert");
  return box.outerHTML;
}

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form));
  const preview = button?.name === "preview";
  if (preview) body.set("preview", "1");
  const answer = document.getElementById("answer");
  try {
    const response = await fetch("do", { method: "POST", body, headers: { "X-Answer-Only": "1" }, signal: AbortSignal.timeout(SEND_TIMEOUT_MS) });
    const text = await response.text();
    answer.innerHTML = response.headers.get("content-type")?.startsWith("text/html") ? text : refusal(text);
    if (response.ok && !preview) {
      form.elements.nonce.value = crypto.getRandomValues(new Uint32Array(2)).join("");
      for (const field of all("input:not([type=hidden]), textarea", form)) {
        if (field.type === "checkbox") field.checked = field.checked && field.name === "secret";
        else field.value = "";
      }
    }
  } catch {
    // The nonce is kept, so sending again cannot store it twice.
    answer.innerHTML = refusal("The server did not answer. Send it again: it will be recorded only once.");
  }
  answer.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
  if (form.getAttribute("action") !== "do") return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  const busy = (state) => {
    form.ariaBusy = state;
    for (const button of all("button", form)) button.ariaDisabled = state;
  };
  busy("true");
  document.dispatchEvent(new Event("sending"));
  // The command box empties itself, which is guard enough, and a fast typist must not wait.
  const pause = new Promise((done) => setTimeout(done, form.id === "command" ? 0 : DOUBLE_CLICK_MS));
  await Promise.all([send(form, event.submitter), pause]);
  busy(null);
  document.dispatchEvent(new Event("sent"));
});

document.addEventListener("click", (event) => {
  // The answer may have moved another button under the pointer by the second click.
  if (event.detail > 1 && event.target.closest(".desk button")) event.preventDefault();
  const chip = event.target.closest("[data-form]");
  if (!chip || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  for (const other of all("[data-form]")) {
    other.ariaCurrent = other === chip ? "true" : null;
    document.getElementById(other.dataset.form).hidden = other !== chip;
  }
  history.replaceState(null, "", chip.href);
  if (!event.detail) document.querySelector(".action:not([hidden]) :is(select, input:not([type=hidden]), button)").focus();
});

const jump = document.querySelector(".jump");
if (jump) new IntersectionObserver((seen) => (jump.hidden = seen.at(-1).isIntersecting)).observe(document.getElementById("desk"));
