// Keys that work anywhere on the page.

import { go } from "./address.js";
import { loaded } from "./parts.js";
import { replay, toggle } from "./player.js";
import { session } from "./session.js";

const current = (selector) => document.querySelector(`.hit.current ${selector}`);

async function step(by) {
  await loaded();
  document.querySelector(".hits")?.dispatchEvent(new CustomEvent("step", { detail: by }));
}

function focusSearch() {
  if (!document.querySelector(".search-box")) go("./");
  document.querySelector(".search-box input")?.select();
}

const ANYWHERE = {
  "/": focusSearch,
  j: () => step(1),
  k: () => step(-1),
  o: () => current(".why")?.click(),
  t: () => current(".source")?.click(),
  y: () => session.can_write && current(".verdict.right")?.click(),
  n: () => session.can_write && current(".verdict.wrong")?.click(),
  p: toggle,
  r: replay,
};
// Elsewhere the arrows scroll.
const ON_A_HIT = { ArrowDown: ANYWHERE.j, ArrowUp: ANYWHERE.k };

function actionFor({ key, target }) {
  if (target.matches(".search-box input")) return key === "ArrowDown" && ANYWHERE.j;
  if (target.matches("input:not([type=range], [type=checkbox]), select, textarea")) return null;
  if (key === "ArrowDown" && target.matches("main:has(.hits):not(:has(.current))")) return ANYWHERE.j;
  return ANYWHERE[key] ?? (target.closest(".hit") && ON_A_HIT[key]);
}

export function onKey(event) {
  const action = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}
