// The table's controls without leaving the page: sending, the keypad, gathering targets and Copy.
// Every form also works without this script, by loading a whole page.
"use strict";

(() => {
  const dock = document.getElementById("dock");
  if (!dock || !document.querySelector("html.scripted")) return;

  const SEND_TIMEOUT_MS = 10_000;
  // A second tap this soon, in the same place, is a bounce, even on the same button.
  const DOUBLE_TAP_MS = 400;
  const [TAKEN, REFUSED, UNANSWERED] = ["taken", "refused", "unanswered"];

  const part = (id, root = document) => root.getElementById(id);
  const undoButton = () => dock.querySelector(".undo");
  let queue = Promise.resolve();
  let opener = null;
  let lastTap = null;
  let clicked = null;
  // The tap whose answer was lost, until another is answered.
  let unanswered = null;
  let undo = { entry: undoButton()?.dataset.amends, press: undoButton()?.value, seenBefore: null, changedAt: 0 };

  // After a form sent without scripts, the page at hand is the front page.
  if (/\/(do|act)$/.test(location.pathname)) history.replaceState(null, "", "./");
  new ResizeObserver(() => document.documentElement.style.setProperty("--dock", `${dock.offsetHeight}px`)).observe(dock);

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function showTrouble(text, ...buttons) {
    const card = element("div", { className: "outcome refused" }, element("p", {}, text));
    card.setAttribute("role", "alert");
    card.append(element("div", { className: "keys" }, ...buttons));
    card.append(element("a", { className: "close", href: "./", ariaLabel: "Dismiss" }, "✕"));
    shifting(() => part("result").replaceChildren(card));
  }

  /** Notes when someone else's entry changes what Undo would take back. */
  function watchUndo(own) {
    const button = undoButton();
    if (own || button?.dataset.amends !== undo.entry) {
      undo.seenBefore = own || !undo.press ? null : JSON.parse(undo.press).seen;
      undo.changedAt = performance.now();
    }
    undo = { ...undo, entry: button?.dataset.amends, press: button?.value };
  }

  function show(answer) {
    const step = part("step", answer);
    const keeps = "kept" in step.dataset;
    if (part("folded-requests")?.open) part("folded-requests", answer)?.setAttribute("open", "");
    const redraw = () => {
      for (const id of keeps ? ["result", "waiting", "bar"] : ["step", "result", "waiting", "bar"]) {
        part(id).replaceChildren(...part(id, answer).childNodes);
        part(id).scrollTop = 0;
      }
    };
    shifting(redraw, keeps ? null : part("step"));
    watchUndo(true);
    for (const field of all("[aria-invalid]", dock)) field.removeAttribute("aria-invalid");
    const fault = dock.querySelector("[data-field]")?.dataset.field;
    const field = fault && part(`field-${fault}`);
    if (field) {
      field.closest("details")?.setAttribute("open", "");
      field.setAttribute("aria-invalid", "true");
      field.scrollIntoView({ block: "nearest" });
    }
    if (!keeps) readyStep();
  }

  function readyStep() {
    // The page's own keys stand in for the device's keyboard, which would cover them.
    for (const input of all(".keypad input")) input.inputMode = "none";
    markGathered();
    const first = matchMedia("(pointer: fine)").matches && dock.querySelector("#step :is(.pad, .verb > .field) :is(input:not([type=checkbox]), select)");
    const target = first || part("step-title");
    if (target) target.focus({ preventScroll: true });
    else if (document.activeElement === document.body && opener?.isConnected) opener.focus({ preventScroll: true });
  }

  /** Resolves to what became of it. The same body, sent again, is stored only once. */
  async function send(body, after) {
    document.dispatchEvent(new Event("sending"));
    dock.ariaBusy = "true";
    try {
      const options = { method: "POST", body, headers: { "X-Answer-Only": "1" }, signal: deadline(SEND_TIMEOUT_MS) };
      const response = await fetch("act", options);
      const text = await response.text();
      // Turned away at a second try, it may still have been recorded at the first.
      if (response.status === 429 && unanswered === body) throw new Error(text);
      if (response.status < 500) unanswered = null;
      const answer = new DOMParser().parseFromString(text, "text/html");
      if (response.headers.get("content-type")?.startsWith("text/html") && part("step", answer)) show(answer);
      else if (response.status >= 500) throw new Error(text);
      else showTrouble(answer.querySelector("main p")?.textContent ?? text);
      return response.ok ? TAKEN : REFUSED;
    } catch {
      unanswered = body;
      const again = element("button", { type: "button", className: "key main again" }, "Send it again");
      again.onclick = () => {
        again.disabled = true;
        enqueue(body, after);
      };
      showTrouble("No answer came, so this may not have been recorded. Sent again, it counts only once.", again);
      return UNANSWERED;
    } finally {
      dock.ariaBusy = null;
      document.dispatchEvent(new Event("sent"));
    }
  }

  /** What a tap asks for, whenever it is made. */
  function intention(body) {
    const asked = [...body].filter(([name]) => name !== "nonce" && name !== "seen");
    return JSON.stringify(asked.map(([name, value]) => [name, name === "press" ? { ...JSON.parse(value), seen: 0 } : value]));
  }

  /** One at a time, so that commands are stored in the order given. */
  function enqueue(body, after) {
    queue = queue.then(() => send(body, after)).then(after);
  }

  // Safari before 15.4 does not say which button sent a form. Enter clicks one too.
  addEventListener("click", ({ target }) => (clicked = target.closest("button")), { capture: true });

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.getAttribute("action") !== "act") return;
    event.preventDefault();
    const button = event.submitter ?? (clicked?.form === form ? clicked : null);
    const body = new URLSearchParams(new FormData(form));
    if (button?.name) body.set(button.name, button.value);
    body.set("nonce", crypto.getRandomValues(new Uint32Array(4)).join("-"));

    if (form.id === "command") {
      // The box is emptied now and not on the answer, which would erase what is being typed ahead.
      const { line } = form.elements;
      line.value = "";
      enqueue(body, (fate) => (line.value ||= fate === REFUSED ? body.get("line") : ""));
      return;
    }
    if (form.ariaBusy === "true") return;
    if (button === undoButton() && undo.seenBefore && performance.now() - undo.changedAt < READING_MS) {
      body.set("seen", undo.seenBefore);
    }
    if (!dock.contains(form)) opener = button;
    form.ariaBusy = "true";
    // While the page says that it counts only once, the same button is "Send it again".
    const repeats = unanswered && dock.querySelector(".again") && intention(unanswered) === intention(body);
    enqueue(repeats ? unanswered : body, (fate) => {
      form.ariaBusy = null;
      // No choice outlives its action.
      if (fate === TAKEN && !body.has("preview")) form.reset();
    });
  });

  const gathers = (box) => box.dataset.gathers.split(" ");

  function markGathered() {
    const boxes = all("#step [data-gathers]:checked");
    const gathered = boxes.flatMap(gathers);
    // Their list may be scrolled out of sight, so the heading names them too.
    if (dock.querySelector(".pad ~ .options [data-gathers]")) {
      dock.querySelector(".trail").textContent = boxes.map((it) => it.labels[0].textContent.trim()).join(", ") || "Nobody is picked";
    }
    for (const card of all("[data-who]")) card.classList.toggle("gathered", gathered.includes(card.dataset.who));
    for (const fold of all(".rare")) fold.classList.toggle("picked", Boolean(fold.querySelector("input:checked")));
  }

  function close(region) {
    region.replaceChildren();
    if (region.id === "step" && dock.querySelector(".refused")) part("result").replaceChildren();
    markGathered();
    if (opener?.isConnected) opener.focus({ preventScroll: true });
  }

  async function copy(button) {
    const source = part(button.dataset.copy);
    try {
      await navigator.clipboard.writeText(source.value);
    } catch {
      // Browsers give no clipboard to a page on the local network.
      source.closest("details").open = true;
      source.select();
      if (!document.execCommand("copy")) return void (button.textContent = "Copy the selected text");
    }
    button.textContent = "Copied";
  }

  /** Adds an empty row to a field that is given in parts, whose inputs are named `field.row.place`. */
  function addRow(field) {
    const rows = all(".item", field);
    const row = field.querySelector("template").content.firstElementChild.cloneNode(true);
    for (const it of all("[name]", row)) it.name = it.name.replace(/\d+(?=\.\d+$)/, rows.length);
    rows.pop().after(row);
    row.querySelector("[name]").focus();
  }

  function isBounce(event) {
    const tap = { at: event.timeStamp, x: event.clientX, y: event.clientY };
    const near = lastTap && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < SAME_SPOT_PX;
    if (event.detail > 1 || (event.detail && near && tap.at - lastTap.at < DOUBLE_TAP_MS)) return true;
    lastTap = tap;
    return false;
  }

  document.addEventListener("click", (event) => {
    const target = event.target.closest("button, .close, .option input");
    if (!target) return;
    const { digit, gather } = target.dataset;
    const box = gather && all("#step [data-gathers]").find((it) => gathers(it).includes(gather));
    if (digit !== undefined) {
      const input = target.closest(".keypad").querySelector("input");
      input.value = digit ? input.value + digit : input.value.slice(0, -1);
    } else if (target.matches("#dock .close")) {
      event.preventDefault();
      close(target.closest("#step, #result"));
    } else if (target.dataset.copy) {
      copy(target);
    } else if (target.dataset.fills) {
      const field = part(`field-${target.dataset.fills}`);
      part("result").replaceChildren();
      field.closest("details")?.setAttribute("open", "");
      (field.querySelector("input, select") ?? field).focus();
      field.scrollIntoView({ block: "center" });
    } else if ("another" in target.dataset) {
      addRow(target.closest(".parts"));
    } else if ("tickAll" in target.dataset) {
      const boxes = all("input", target.closest("tr"));
      const ticked = boxes.every((it) => it.checked);
      for (const it of boxes) it.checked = !ticked;
    } else if (target.type === "radio") {
      // A second tap takes a choice back.
      target.checked = !target.wasPicked;
      for (const other of all("input", target.closest(".option"))) other.wasPicked = other.checked;
    } else if (box) {
      event.preventDefault();
      box.checked = !box.checked;
    } else if (target.form?.getAttribute("action") === "act" && target.type === "submit" && isBounce(event)) {
      event.preventDefault();
    }
    markGathered();
  });

  // The box closes only once a tap elsewhere is complete, or the button would move from under the finger.
  part("command")?.addEventListener("focusin", () => part("command").classList.add("in-use"));
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("#command")) part("command")?.classList.remove("in-use");
  });

  // The last choice of a list may stand for whatever it lacks, which is then typed.
  document.addEventListener("change", ({ target }) => {
    if (!target.selectedOptions?.[0]?.hasAttribute("data-other")) return;
    const input = element("input", { name: target.name });
    input.onblur = () => {
      if (input.value) return;
      target.selectedIndex = 0;
      input.replaceWith(target);
    };
    target.replaceWith(input);
    input.focus();
  });
  document.addEventListener("reset", ({ target }) => {
    for (const input of all("input", target)) input.wasPicked = false;
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && part("step").firstElementChild) close(part("step"));
  });
  document.addEventListener("refreshed", () => {
    watchUndo(false);
    markGathered();
    for (const input of all(".keypad input")) input.inputMode = "none";
  });
  readyStep();
})();
