// The ranked hits. One of them is the current one, which keys act on, and which the URL names.

import { href, keepPlace, place, recordingHref } from "../address.js";
import { get, resource, summariesOf } from "../api.js";
import { fill, h } from "../dom.js";
import { clock, facts, speakerName } from "../format.js";
import { icon } from "../icons.js";
import { announce, guarded, later, marked, outsideLink, percent, problem } from "../parts.js";
import { pause, playAround } from "../player.js";
import { explanation } from "./explanation.js";
import { toggleMark, VERDICTS, verdictButton } from "./marking.js";

const keyOf = ({ start, end, channel, recording }) => `${start}-${end}/${channel}/${recording}`;

/**
 * `page(offset)` fetches further hits, and `inRecording(id)` all those of one recording.
 * `onSelect` hears of each hit that becomes current, and `onLearn` of the result after a mark.
 * `sought` is the key of the first.
 */
export async function hitList(first, { page, inRecording, onSelect, onLearn, values, sought }) {
  const [rows, keys] = [[], new Set()];
  const list = h("ol.card.hits", { onstep: ({ detail }) => step(detail) });
  const [gone, notes] = [h("p.muted"), h("div")];
  const more = h("button.more", { onclick: loadMore }, "Show more");
  // A URL that someone sent has no history, and opens its hit.
  const opened = new Set(place().opened ?? (sought && [sought]));
  let [current, loading, depth] = [null, null, 0];

  async function add(hits) {
    const summaries = await summariesOf(hits.map(({ recording }) => recording));
    for (const hit of hits.filter((it) => !keys.has(keyOf(it)))) {
      const key = keyOf(hit);
      keys.add(key);
      const row = hitRow(hit, Boolean(summaries.get(hit.recording)?.media), {
        isOpen: opened.has(key),
        ownHref: href({ ...values, hit: key }),
        onSelect: () => select(row),
        onMark: learn,
        onToggle: (isOpen) => {
          opened[isOpen ? "add" : "delete"](key);
          keep();
        },
      });
      rows.push(Object.assign(row, { key }));
      list.append(row.element);
    }
  }

  async function append({ hits, total, total_exact }) {
    await add(hits);
    depth += hits.length;
    more.hidden = !hits.length || (total_exact && depth >= total);
    keep();
  }

  /** The rows stay where they are, so that the user keeps their place. Hits that have risen come after them. */
  async function learn() {
    const result = await page(0, Math.max(depth, first.hits.length, 1));
    const now = new Map(result.hits.map((hit) => [keyOf(hit), hit]));
    const isWhole = result.total_exact && result.hits.length >= result.total;
    for (const row of rows) row.update(now.get(row.key) ?? (isWhole && !row.hit.mark ? { accepted: false } : {}));
    depth = 0;
    await append(result);
    onLearn(result);
  }

  function keep() {
    const url = href({ ...values, hit: current?.key });
    if (list.isConnected) keepPlace({ depth, opened: [...opened] }, url);
  }

  /** It comes first if it is not on the first page. */
  async function addSought() {
    if (!sought || first.hits.some((hit) => keyOf(hit) === sought)) return;
    const { hits } = await inRecording(sought.split("/").slice(2).join("/")).catch(() => ({ hits: [] }));
    const found = hits.filter((hit) => keyOf(hit) === sought);
    if (found.length) await add(found);
    else fill(gone, "The hit that this link leads to is no longer found.");
  }

  function loadMore() {
    fill(notes);
    loading ??= page(depth)
      .then(append)
      .catch((error) => fill(notes, problem(error)))
      .finally(() => (loading = null));
    return loading;
  }

  function select(row) {
    current?.element.classList.remove("current");
    current = row;
    row.element.classList.add("current");
    onSelect(row.hit);
    keep();
  }

  function visit(row) {
    select(row);
    row.element.querySelector(".hear").focus({ preventScroll: true });
    row.element.scrollIntoView({ block: "nearest" });
    row.hear();
  }

  async function step(by) {
    const position = rows.indexOf(current) + by;
    if (position === rows.length && !more.hidden) await loadMore();
    if (rows[position]) visit(rows[position]);
  }

  /** Go to the hit at this place. False if it is not among those loaded. */
  function reveal(recording, start) {
    const row = rows.find(({ hit }) => hit.recording === recording && Math.abs(hit.start - start) < 0.1);
    if (row) visit(row);
    return Boolean(row);
  }

  await addSought();
  await append(first);
  rows.filter(({ key }) => key === sought).forEach(select);
  return { element: h("div", gone, list, notes, more), reveal };
}

function hitRow(hit, hasMedia, { isOpen, ownHref, onSelect, onMark, onToggle }) {
  const { recording, channel, start, end, near } = hit;
  const when = (hit.timing === "word" ? "" : "about ") + clock(start);
  const label = hasMedia ? `Play ${recording} at ${when}` : `${recording} has no audio. Open the hit at ${when}`;
  const why = h("button.why.quiet", { "aria-expanded": "false", onclick: toggleDetails }, "Details", icon("down"));
  const [standing, notes] = [h("span.verdicts"), h("div")];
  const score = h("span.score", { title: "How sure the match is" });
  const judge = Object.fromEntries(VERDICTS.map((verdict) => [verdict, guarded(notes, () => mark(verdict))]));
  const summary = h(
    "div.summary",
    { onclick },
    h(
      "button.hear.round",
      { "aria-label": label, title: label },
      hasMedia ? [icon("play"), icon("pause")] : icon("silent"),
    ),
    h("div.said", h("p.speech", { dir: "auto" }, marked(hit.context, hit.match)), near && neighbour(near)),
    h(
      "div.row.facts",
      h(
        "a.source",
        { href: recordingHref(recording, { channel, t: start, end }), title: `Read ${recording}`, dir: "auto" },
        hit.title ?? recording,
      ),
      hit.date && h("span.time", hit.date.slice(0, 10)),
      h("span.time", when),
      hit.speaker && h("span.speaker", { dir: "auto" }, speakerName(hit.speaker)),
      !hit.link.includes("?view=recording&") && outsideLink(hit.link, "Open at the source"),
      hit.kind !== "exact" && h("span.badge", hit.kind === "form" ? "word form" : "by sound"),
      standing,
    ),
    score,
    why,
  );
  const element = h("li.hit", summary, notes);
  update({});
  element.classList.toggle("silent", !hasMedia);
  let details = null;

  function update(changes) {
    const focused = VERDICTS.find((verdict) => standing.querySelector(`.${verdict}:focus`));
    const { score: value = hit.score, accepted = hit.accepted, mark = hit.mark } = changes;
    Object.assign(hit, { score: value, accepted, mark });
    fill(score, percent(hit.score));
    fill(
      standing,
      (hit.mark || !hit.accepted) && h("span.badge", hit.mark ? `marked ${hit.mark}` : "weaker"),
      VERDICTS.map((verdict) => verdictButton(verdict, `Mark ${verdict}`, hit.mark === verdict, judge[verdict])),
    );
    if (focused) standing.querySelector(`.${focused}`).focus();
    element.classList.toggle("weak", !hit.accepted);
  }

  async function mark(verdict) {
    await toggleMark(hit, verdict);
    update(await get(resource("hits", hit.id)).catch(() => ({ mark: null, accepted: false })));
    announce(hit.mark ? `Marked ${hit.mark}` : "The mark is undone");
    await onMark();
  }

  function hear() {
    if (hasMedia) playAround(hit, element);
    else pause();
  }

  function onclick({ target }) {
    const isSelectingText = !target.closest("button") && !getSelection().isCollapsed;
    if (isSelectingText) return;
    onSelect();
    if (target.closest("a, .why, .verdict")) return;
    if (!hasMedia) toggleDetails();
    else if (element.classList.contains("playing")) pause();
    else hear();
  }

  function toggleDetails() {
    details?.remove();
    details = details ? null : later(() => explanation(hit, hasMedia, ownHref));
    if (details) element.append(details);
    why.ariaExpanded = Boolean(details);
    onToggle(Boolean(details));
  }

  if (isOpen) toggleDetails();
  return { hit, element, hear, update };
}

const neighbour = ({ context, match, start, speaker }) =>
  h(
    "p.small.near",
    h("span.time", facts(`Near ${clock(start)}`, speaker && speakerName(speaker))),
    " ",
    h("bdi", marked(context, match)),
  );
