// The ranked hits. One of them is the current one, which keys act on.

import { recordingHref } from "../address.js";
import { summariesOf } from "../api.js";
import { fill, h } from "../dom.js";
import { clock } from "../format.js";
import { icon } from "../icons.js";
import { later, marked, percent, problem } from "../parts.js";
import { pause, playAround } from "../player.js";
import { explanation } from "./explanation.js";

/** `page(offset)` fetches further hits, and `onSelect` hears of each hit that becomes current. */
export async function hitList(first, page, onSelect) {
  const rows = [];
  const list = h("ol.card.hits", { onstep: ({ detail }) => step(detail) });
  const notes = h("div");
  const more = h("button.more", { onclick: loadMore }, "Show more");
  let current = null;
  let loading = null;

  async function append({ hits, total, total_exact }) {
    const summaries = await summariesOf(hits.map(({ recording }) => recording));
    for (const hit of hits) {
      const row = hitRow(first.query, hit, Boolean(summaries.get(hit.recording)?.media), () => select(row));
      rows.push(row);
      list.append(row.element);
    }
    more.hidden = !hits.length || (total_exact && rows.length >= total);
  }

  function loadMore() {
    fill(notes);
    loading ??= page(rows.length)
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

  await append(first);
  return { element: h("div", list, notes, more), reveal };
}

function hitRow(term, hit, hasMedia, select) {
  const { recording, channel, start, end } = hit;
  const when = (hit.timed ? "" : "about ") + clock(start);
  const label = hasMedia ? `Play ${recording} at ${when}` : `${recording} has no audio. Open the hit at ${when}`;
  const why = h("button.why.quiet", { "aria-expanded": "false", onclick: toggleDetails }, "Details", icon("down"));
  const summary = h(
    "div.summary",
    { onclick },
    h(
      "button.hear.round",
      { "aria-label": label, title: label },
      hasMedia ? [icon("play"), icon("pause")] : icon("silent"),
    ),
    h("p.speech", { dir: "auto" }, marked(hit.context, hit.match)),
    h(
      "div.row.facts",
      h(
        "a.source",
        { href: recordingHref(recording, { channel, t: start, end }), title: "Read the transcript" },
        recording,
      ),
      h("span.time", when),
      hit.kind !== "exact" && h("span.badge", hit.kind === "form" ? "word form" : "by sound"),
      !hit.accepted && h("span.badge", "weaker"),
    ),
    h("span.score", { title: "How sure the match is" }, percent(hit.score)),
    why,
  );
  const element = h("li.hit", summary);
  element.classList.toggle("weak", !hit.accepted);
  element.classList.toggle("silent", !hasMedia);
  let details = null;

  function hear() {
    if (hasMedia) playAround(hit, element);
    else pause();
  }

  function onclick({ target }) {
    const isSelectingText = !target.closest("button") && !getSelection().isCollapsed;
    if (isSelectingText) return;
    select();
    if (target.closest("a, .why")) return;
    if (!hasMedia) toggleDetails();
    else if (element.classList.contains("playing")) pause();
    else hear();
  }

  function toggleDetails() {
    details?.remove();
    details = details ? null : later(() => explanation(term, hit, hasMedia));
    if (details) element.append(details);
    why.ariaExpanded = Boolean(details);
  }

  return { hit, element, hear };
}
