// Changes the page in place, so that whatever the reader is in the middle of is left as it is.
"use strict";

/** `patchContents(node, source)` gives a node the contents of another, from which it may take nodes. */
const patchContents = (() => {
  const KEPT = "#dock, [data-keep]";
  const isKept = (node) => node.matches?.(KEPT);

  /** Two nodes can stand for the same thing only if they have the same key. */
  function keyOf(node) {
    if (!(node instanceof Element)) return node.nodeName;
    const [tag, given] = [node.nodeName, (name) => node.getAttribute(name) ?? ""];
    if (given("id")) return `${tag}#${given("id")}`;
    if (tag === "FORM") {
      const fixed = all("input[type=hidden]:not([name=nonce], [name=seen])", node);
      return JSON.stringify([tag, given("action"), fixed.map((it) => [it.name, it.value])]);
    }
    const named = node.matches("option, button, [type=checkbox], [type=radio]") ? given("value") : given("href");
    return JSON.stringify([tag, given("type"), given("name"), named]);
  }

  /** What tells a card without an id from its neighbours. */
  const landmarks = (node) => (node instanceof Element ? all("[id], form, h2, h3", node) : []).map((it) => (it.matches("h2, h3") ? it.textContent : keyOf(it)));

  /** For each of the `fresh` nodes, the one of `old` that stands for the same thing, if any does. */
  function paired(old, fresh) {
    const unused = new Map();
    for (const node of old) {
      const key = keyOf(node);
      if (!unused.has(key)) unused.set(key, []);
      unused.get(key).push({ node, marks: new Set(landmarks(node)) });
    }
    const take = (node, choose) => {
      const candidates = unused.get(keyOf(node)) ?? [];
      const place = choose(candidates);
      return place < 0 ? undefined : candidates.splice(place, 1)[0]?.node;
    };
    const alike = fresh.map((node) => {
      const marks = landmarks(node);
      return marks.length ? take(node, (candidates) => candidates.findIndex((it) => marks.some((mark) => it.marks.has(mark)))) : undefined;
    });
    return fresh.map((node, place) => alike[place] ?? take(node, () => 0));
  }

  function patchChildren(parent, source) {
    const fresh = [...source.childNodes];
    const old = paired([...parent.childNodes], fresh);
    const wanted = fresh.map((node, place) => (old[place] ? patch(old[place], node) : node));
    const staying = new Set(wanted);
    for (const node of [...parent.childNodes]) if (!staying.has(node) && !isKept(node)) node.remove();
    let next = parent.firstChild;
    for (const node of wanted) {
      // Moving a node would take its focus and close its menus, so the others are moved around it.
      if (node === next || (node.parentNode === parent && inUse(node))) next = node.nextSibling;
      else parent.insertBefore(node, next);
    }
  }

  const OPEN = CSS.supports("selector(:popover-open)") ? "dialog[open], :popover-open" : "dialog[open]";
  const inUse = (node) => node.contains(document.activeElement) || node.matches?.(OPEN) || node.querySelector?.(OPEN);

  function patch(node, source) {
    if (isKept(node) || node.isEqualNode(source)) return node;
    if (!(node instanceof Element)) {
      node.data = source.data;
      return node;
    }
    // A field that was typed in or checked no longer follows its attributes, so they can be copied.
    for (const name of new Set([...node.getAttributeNames(), ...source.getAttributeNames()])) {
      if (name === "open" || name === "aria-busy" || node.getAttribute(name) === source.getAttribute(name)) continue;
      if (source.hasAttribute(name)) node.setAttribute(name, source.getAttribute(name));
      else node.removeAttribute(name);
    }
    const changed = node.matches("dd, [data-figure]") && node.textContent !== source.textContent;
    patchContents(node, source);
    if (changed) requestAnimationFrame(() => requestAnimationFrame(() => node.classList.add("changed")));
    return node;
  }

  function patchContents(node, source) {
    const chosen = node.matches("select") && node.length ? [...node.selectedOptions].map((it) => it.value) : null;
    patchChildren(node, source);
    if (!chosen) return;
    if (node.multiple) for (const option of node.options) option.selected = chosen.includes(option.value);
    else if (chosen.length) node.value = chosen[0]; // If that choice is gone, nothing is chosen in its place.
    else node.selectedIndex = -1;
  }

  return patchContents;
})();
