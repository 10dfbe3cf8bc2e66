// Adding files. The queue outlives the view, so the user can search while it is worked off.

import { go, here } from "../address.js";
import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { count, number } from "../format.js";
import { announce, heading, menu, problem } from "../parts.js";
import { groupCard, reopen } from "./card.js";
import { dropZone } from "./files.js";
import { hasStrandedAudio, sortInto } from "./grouping.js";
import { jobList } from "./jobs.js";
import { chosenIn, sendGroup } from "./sending.js";

const PAGE_CARDS = 50;
const MOST_SKIPPED_LISTED = 100;

const [notes, tools, list, rest] = [h("div"), h("div.row.toolbar"), h("ul.stack.groups"), h("div")];
const cards = new Map();
let [groups, skipped, languages] = [[], [], []];
let listeners = null;
let mostCards = PAGE_CARDS;
let run = null;

const needsUser = ({ state }) => ["asking", "conflict", "failed", "partial", "held"].includes(state);
const chosen = (...states) => groups.filter((it) => states.includes(it.state) && chosenIn(it).length);
const unsent = () => chosen("ready", "asking", "conflict", "failed", "held");
const isAudioAlone = (group) => chosenIn(group).every((file) => file === group.media);

export const addView = () => h("div.add", heading("Add files"), dropZone(receive), notes, tools, jobList(), list, rest);

addEventListener("beforeunload", (event) => run && event.preventDefault());

/** `arriving` is a promise of `{ path, open }` objects. */
export async function receive(arriving) {
  if (here().view !== "add") go("?view=add");
  fill(notes, h("div.later", { "aria-busy": "true" }));
  try {
    const names = Object.entries(await get("page/languages")).sort(([, a], [, b]) => a.localeCompare(b));
    languages = [["", "From the files or the audio"], ...names];
    listeners = await get("audio");
    const files = await arriving;
    if (!run) groups = groups.filter((it) => it.state !== "done" || hasStrandedAudio(it));
    skipped = await sortInto(groups, files);
    const isUseless = skipped.length === files.length;
    fill(notes, isUseless && problem(new Error("There is no transcript or audio among these files.")));
  } catch (error) {
    fill(notes, problem(error));
  }
  showAll();
}

/** Groups that the user sends during a run join it. An edit meanwhile withdraws a group's agreement. */
async function sendAll(sent, isAgreed) {
  const isRunning = Boolean(run);
  run ??= { queue: new Map(), done: 0, isStopped: false };
  // Audio goes last, since another card may hold its transcript.
  for (const group of sent.toSorted((a, b) => isAudioAlone(a) - isAudioAlone(b))) {
    run.queue.set(group, isAgreed && group.message);
  }
  showTools();
  if (isRunning) return;
  for (const [group, agreedTo] of run.queue) {
    if (run.isStopped) break;
    if (chosenIn(group).length) await sendGroup(group, listeners, () => cards.get(group)?.update(), agreedTo === group.message);
    run.queue.delete(group);
    run.done++;
    showTools();
  }
  run = null;
  showAll();
  announce(tools.firstChild.textContent);
}

function agreeToAll() {
  const asking = chosen("asking");
  if (confirm(`Replace what is stored, as each of these ${number(asking.length)} cards says?`)) sendAll(asking, true);
}

function setLanguage(code) {
  for (const group of unsent()) reopen(group).language = code;
  showAll();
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
    const total = run.done + run.queue.size;
    const progress = h("progress", { value: run.done, max: total, "aria-label": "Recordings sent" });
    return fill(tools, h("h2", `${number(run.done)} of ${count(total, "recording")}`), progress, stopButton);
  }
  if (!groups.length) return fill(tools);
  const [waiting, failed] = [unsent(), chosen("conflict", "failed")];
  const [done, partial, asking, held, ready] = ["done", "partial", "asking", "held", "ready"].map((it) => chosen(it));
  const tally = { added: done, "partly added": partial, "to confirm": asking, waiting: held, failed, ready };
  const parts = Object.entries(tally).flatMap(([word, { length }]) => (length ? `${number(length)} ${word}` : []));
  const language = waiting.every((it) => it.language === waiting[0].language) && waiting[0]?.language;
  fill(
    tools,
    h("h2", parts.join(", ")),
    h("span.spacer"),
    waiting.length > 1 && menu("Language of all", languages, language, setLanguage),
    h("button.quiet", { onclick: clear }, "Clear"),
    asking.length > 1 && h("button.danger", { onclick: agreeToAll }, `Go ahead with all ${number(asking.length)}`),
    waiting.length > 0
      ? h("button.primary", { onclick: () => sendAll(unsent()) }, `Index ${count(waiting.length, "recording")}`)
      : done.length + partial.length > 0 && h("a.button.primary", { href: "./" }, "Search now"),
  );
}

function showCards() {
  cards.clear();
  // Questions and failures come first, or those far down a long queue would go unseen.
  for (const group of groups.toSorted((a, b) => needsUser(b) - needsUser(a)).slice(0, mostCards)) {
    const onSend = (isAgreed) => sendAll([group], isAgreed);
    cards.set(group, groupCard(group, languages, listeners, { onEdit: showTools, onSend }));
  }
  list.replaceChildren(...[...cards.values()].map(({ element }) => element));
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
