// Saying that a hit or a whole spelling is right or wrong, and the candidates most worth that.

import { href, keepPlace, place, recordingHref, refresh } from "../address.js";
import { get, resource, send, summariesOf } from "../api.js";
import { h } from "../dom.js";
import { clock, count } from "../format.js";
import { icon } from "../icons.js";
import { guarded, marked } from "../parts.js";
import { playAround } from "../player.js";

export const VERDICTS = ["right", "wrong"];

/** The verdict that it has already is undone. */
export const toggleMark = ({ id, mark }, verdict) =>
  mark === verdict ? send("DELETE", resource("marks", id)) : send("PUT", resource("marks", id), { verdict });

export const verdictButton = (verdict, label, isPressed, onclick) =>
  h(
    `button.quiet.writes.verdict.${verdict}`,
    { "aria-label": label, title: label, "aria-pressed": String(isPressed), onclick },
    icon(verdict),
  );

/** `found` is the reply to a search for one term. */
export async function review(found, term) {
  const doubts = found.doubts ?? [];
  const recordings = doubts.map(({ recording }) => recording);
  const [{ marks }, summaries] = await Promise.all([get("marks", { term }), summariesOf(recordings)]);
  const notes = h("div");
  const rows = doubts.map((hit) => doubt(hit, Boolean(summaries.get(hit.recording)?.media), notes));
  const ontoggle = ({ target }) => keepPlace({ isReviewing: target.open });
  const names = doubts.map(({ heard }) => `“${heard}”`).join(", ");
  const summary = h("summary", `Worth checking: ${names}`);
  return h(
    "div.small.review",
    doubts.length > 0 && h("details.writes", { open: place().isReviewing, ontoggle }, summary, h("ul", rows)),
    marks.length > 0 && h("a", { href: href({ view: "marks", term }) }, `${count(marks.length, "mark")} on this term`),
    notes,
  );
}

function doubt(hit, hasMedia, notes) {
  const { recording, channel, start, end, heard } = hit;
  const judge = (verdict) => guarded(notes, () => toggleMark(hit, verdict).then(refresh));
  const play = { "aria-label": `Play “${heard}”`, onclick: () => playAround(hit, row) };
  const row = h(
    "li.row.doubt",
    VERDICTS.map((verdict) => verdictButton(verdict, `This “${heard}” is ${verdict}`, false, judge(verdict))),
    hasMedia && h("button.quiet.verdict", play, icon("play")),
    h("bdi", marked(hit.context, hit.match)),
    h("a", { href: recordingHref(recording, { channel, t: start, end }) }, `${hit.title ?? recording}, ${clock(start)}`),
  );
  return row;
}
