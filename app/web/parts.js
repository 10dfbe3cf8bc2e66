// Small pieces that several views use.

import { here, href, recordingHref } from "./address.js";
import { send } from "./api.js";
import { fill, h, svg } from "./dom.js";
import { number } from "./format.js";

export function announce(message) {
  document.getElementById("announcer").textContent = message;
}

export const problem = (error) => h("p.problem", { role: "alert" }, error.message);

/** An element that shows it is busy, and then what `make` gives or why it failed. */
export function later(make) {
  const element = h("div.later", { "aria-busy": "true" });
  element.filled = make()
    .catch(problem)
    .then((content) => fill(element, content).removeAttribute("aria-busy"));
  return element;
}

/** Once nothing in the view is busy, except beside it. */
export async function loaded() {
  for (let busy; (busy = document.querySelector("main .later[aria-busy]:not(aside *)"))?.filled; ) await busy.filled;
}

/** A handler that runs `action` once at a time, and shows its failure in `notes`. */
export function guarded(notes, action) {
  let isBusy = false;
  return async () => {
    if (isBusy) return;
    isBusy = true;
    fill(notes);
    await action().catch((error) => fill(notes, problem(error)));
    isBusy = false;
  };
}

/** A handler that deletes what `url` names, if the user agrees to `question`. */
export const deleting = (notes, url, question, then) =>
  guarded(notes, async () => confirm(question) && send("DELETE", url).then(then));

/** `match` counts code points, and JavaScript's strings count UTF-16 units. */
export function marked(text, [start, end]) {
  const points = [...text];
  const part = (from, to) => points.slice(from, to).join("");
  return [part(0, start), end > start && h("mark", part(start, end)), part(end)];
}

export function bar(share) {
  const filled = h("span");
  filled.style.width = `${100 * share}%`;
  return h("span.bar", { "aria-hidden": "true" }, filled);
}

export const percent = (share) => h("span.percent", bar(share), `${Math.round(100 * share)}%`);

const STRIP_STEPS = 600;

/** Ticks along a recording, as one path of bounded length however many there are. */
export function ticks(name, times, seconds) {
  const places = new Set(times.map((time) => Math.round((STRIP_STEPS * time) / (seconds || 1))));
  return svg(`path.${name}`, { d: [...places].map((x) => `M${x} 5v14`).join("") });
}

export function stretch(name, start, end, seconds) {
  const scale = STRIP_STEPS / (seconds || 1);
  return svg(`rect.${name}`, { x: start * scale, width: Math.max(2, (end - start) * scale), height: 24 });
}

/** A recording from left to right. `onPick` gets the time that was clicked. */
export function strip(seconds, label, onPick, ...marks) {
  const onclick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    onPick(Math.max(0, (seconds * (clientX - left)) / width));
  };
  const shape = { viewBox: `0 0 ${STRIP_STEPS} 24`, preserveAspectRatio: "none" };
  return svg("svg.strip", { ...shape, role: "img", "aria-label": label, onclick }, marks);
}

// A choice may rebuild the view, and the keyboard should then still be on its menu.
let menuInUse = null;

/** A labelled menu. `options` are pairs of a value and its name. */
export function menu(label, options, chosen, onChoose) {
  const items = options.map(([value, name]) => h("option", { value, selected: value === chosen }, name));
  const onchange = () => {
    onChoose(select.value);
    menuInUse = select.isConnected ? null : label;
  };
  const select = h("select", { "aria-label": label, onchange }, items);
  if (menuInUse === label) {
    menuInUse = null;
    requestAnimationFrame(() => select.focus({ preventScroll: true }));
  }
  return h("label.menu", label, select);
}

export function table(headings, rows) {
  const head = headings.map((heading) => h("th", { scope: "col" }, heading));
  const cell = (content) => h("td", content);
  const body = rows.map((cells) => h("tr", cells.map(cell)));
  return h("div.card.sheet", h("table.small", h("thead", h("tr", head)), h("tbody", body)));
}

export const recordingLink = (id, title) => h("a", { href: recordingHref(id), dir: "auto" }, title ?? id);

/** Only a web address may be followed. */
export const isWebUrl = (url) => /^https?:\/\//i.test(url);

export const outsideLink = (url, ...text) => h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text);

export const pageIn = (values) => Math.max(1, Number.parseInt(values.page) || 1);

export function pager(page, pages, values = here()) {
  const link = (to, name) =>
    h("a.button", to >= 1 && to <= pages ? { href: href({ ...values, page: to }) } : { "aria-disabled": "true" }, name);
  const place = h("span.muted", `Page ${number(page)} of ${number(pages)}`);
  const links = [link(page - 1, "Previous"), place, link(page + 1, "Next")];
  return pages > 1 && h("nav.line.pager", { "aria-label": "Pages" }, links);
}

export const heading = (title, ...below) => h("header.heading", h("h1", title), below);

/** A view with a title, and below it what `make` gives. */
export const titled = (title, make) => h("div", heading(title), later(make));

export const blank = (title, ...advice) => h("div.card.blank", h("h2", title), advice);

export const command = (text) => h("pre.command", { tabindex: 0 }, text);
