// Adding files. The queue outlives the view, so the user can search while it is worked off.

import { go, here } from "../address.js";
import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { count, number } from "../format.js";
import { announce, heading, menu, problem } from "../parts.js";
import { groupCard } from "./card.js";
import { dropZone } from "./files.js";
import { sortInto } from "./grouping.js";
import { chosenIn, sendGroup } from "./sending.js";

const PAGE_CARDS = 50;
const MOST_SKIPPED_LISTED = 100;

const [notes, tools, list, rest] = [h("div"), h("div.row.toolbar"), h("ul.groups"), h("div")];
const cards = new Map();
let [groups, skipped, languages] = [[], [], []];
let [language, mostCards] = ["", PAGE_CARDS];
let run = null;

const hasFailed = ({ state }) => state === "failed" || state === "conflict";
const unsent = () => groups.filter((it) => (it.state === "ready" || hasFailed(it)) && chosenIn(it).length);

export const addView = () => h("div.add", heading("Add files"), dropZone(receive), notes, tools, list, rest);

addEventListener("beforeunload", (event) => run && event.preventDefault());

/** `arriving` is a promise of `{ path, open }` objects. */
export async function receive(arriving) {
  if (here().view !== "add") go("?view=add");
  fill(notes, h("div.later", { "aria-busy": "true" }));
  try {
    const names = Object.entries(await get("page/languages")).sort(([, a], [, b]) => a.localeCompare(b));
    languages = [["", "From the files, or English"], ...names];
    const files = await arriving;
    if (!run) groups = groups.filter(({ state }) => state !== "done");
    skipped = await sortInto(groups, files);
    for (const group of groups) group.language ||= language;
    fill(
      notes,
      skipped.length === files.length && problem(new Error("There is no transcript or audio among these files.")),
    );
  } catch (error) {
    fill(notes, problem(error));
  }
  showAll();
}

async function sendAll(chosen, replace) {
  if (run) return;
  run = { done: 0, total: chosen.length, isStopped: false };
  showTools();
  for (const group of chosen) {
    if (run.isStopped) break;
    await sendGroup(group, () => cards.get(group)?.update(), replace);
    run.done++;
    showTools();
  }
  run = null;
  showAll();
  announce(tools.firstChild.textContent);
}

function setLanguage(code) {
  language = code;
  for (const group of groups) group.language = code;
  showCards();
}

function clear() {
  [groups, skipped, mostCards] = [[], [], PAGE_CARDS];
  showAll();
}

function showAll() {
  showTools();
  showCards();
}

function showTools() {
  if (run) {
    const stopButton =
      tools.querySelector(".stop") ??
      h("button.stop", { onclick: () => (run.isStopped = true) }, "Stop after this one");
    const progress = h("progress", { value: run.done, max: run.total, "aria-label": "Recordings sent" });
    return fill(tools, h("h2", `${number(run.done)} of ${count(run.total, "recording")}`), progress, stopButton);
  }
  if (!groups.length) return fill(tools);
  const [waiting, failed, done] = [unsent(), groups.filter(hasFailed), groups.filter(({ state }) => state === "done")];
  const tally = [
    [done.length, "added"],
    [failed.length, "failed"],
    [waiting.filter((it) => !hasFailed(it)).length, "ready"],
  ];
  fill(
    tools,
    h(
      "h2",
      tally
        .filter(([amount]) => amount)
        .map(([amount, word]) => `${number(amount)} ${word}`)
        .join(", "),
    ),
    h("span.spacer"),
    waiting.length > 1 && menu("Language of all", languages, language, setLanguage),
    h("button.quiet", { onclick: clear }, "Clear"),
    waiting.length > 0
      ? h("button.primary", { onclick: () => sendAll(unsent()) }, `Index ${count(waiting.length, "recording")}`)
      : done.length > 0 && h("a.button.primary", { href: "./" }, "Search now"),
  );
}

function showCards() {
  cards.clear();
  // Failures come first, or those far down a long queue would go unseen.
  for (const group of groups.toSorted((a, b) => hasFailed(b) - hasFailed(a)).slice(0, mostCards)) {
    cards.set(group, groupCard(group, languages, { onEdit: showTools, onReplace: () => sendAll([group], true) }));
  }
  fill(
    list,
    [...cards.values()].map(({ element }) => element),
  );
  const showMore = () => {
    mostCards += PAGE_CARDS;
    showCards();
  };
  const reasons = skipped.slice(0, MOST_SKIPPED_LISTED).map(({ path, doubt }) => h("li", `${path}: ${doubt}`));
  fill(
    rest,
    groups.length > mostCards && h("button.more", { onclick: showMore }, `Show more of the ${number(groups.length)}`),
    skipped.length > 0 &&
      h("details.muted", h("summary", `${count(skipped.length, "file")} left out`), h("ul", reasons)),
  );
}
