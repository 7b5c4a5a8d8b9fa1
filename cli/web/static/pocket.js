// The pocket sheet's planner: what the ticked things would leave, and their slips.

const planner = document.getElementById("planner");
const blanksOf = (wish) => all("[data-mark]", wish);
const isFilled = (blank) => blank.validity.valid && blank.value.trim() !== "";
const priceOf = (wish) => {
  const named = wish.querySelector("[data-costs]");
  return Number(named && isFilled(named) ? named.value : wish.dataset.price);
};
const totalOf = (wishes) => wishes.reduce((sum, wish) => sum + priceOf(wish), 0);

/** A double quote would end the blank, and a square bracket might end the slip. */
const plainText = (text) => text.trim().replace(/["\u201c-\u201f]/g, "'").replaceAll("[", "(").replaceAll("]", ")");

/** In one pass, so that what was typed into one blank is never taken for another's mark. */
function slipOf(wish) {
  const typed = new Map(blanksOf(wish).map((blank) => [`"${blank.dataset.mark}"`, `"${plainText(blank.value)}"`]));
  return wish.dataset.slip.replace(/"[A-Z_]+"/g, (mark) => typed.get(mark) ?? mark);
}

function showLeft(picked) {
  const { held, earned, unit } = planner.dataset;
  const amount = (number) => `${number.toLocaleString("en")} ${unit}`;
  const total = totalOf(picked);
  const unbanked = totalOf(picked.filter((wish) => "fromEarnings" in wish.dataset));
  const short = Math.max(total - held, unbanked - earned);
  const left = document.getElementById("left");
  left.classList.toggle("bad", short > 0);
  left.textContent = `Planned: ${amount(total)}. ` + (short > 0 ? `You are ${amount(short)} short.` : `Left: ${amount(held - total)}.`);
}

function showPlan() {
  for (const wish of all(".wish")) wish.classList.toggle("picked", wish.querySelector("input").checked);
  const picked = all(".wish.picked");
  const ready = picked.filter((wish) => blanksOf(wish).every(isFilled));
  const names = picked.filter((wish) => !ready.includes(wish)).map((wish) => wish.querySelector("strong").textContent);
  const text = ready.map(slipOf).join("\n");
  showLeft(picked);
  Object.assign(document.getElementById("unfinished"), { hidden: !names.length, textContent: `Still to fill in: ${names.join(", ")}.` });
  document.getElementById("slips").value = document.getElementById("slips-shown").textContent = text;
  planner.querySelector("[data-copy-from]").disabled = !text;
}

if (planner) {
  planner.addEventListener("input", ({ target }) => {
    // Each price is from where the trait stands, so two raises of one trait would count its first steps twice.
    const { trait } = target.closest(".wish").dataset;
    for (const wish of trait && target.checked ? all(".wish") : []) {
      if (wish.dataset.trait === trait) wish.querySelector("input").checked = wish.contains(target);
    }
    showPlan();
  });
  // A browser may put back what was ticked, after the script has run.
  addEventListener("pageshow", showPlan);
  showPlan();
}
