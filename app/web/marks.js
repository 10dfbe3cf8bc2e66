// The marks that users have made, to be undone.

import { href, recordingHref, refresh } from "./address.js";
import { get, resource, send } from "./api.js";
import { h } from "./dom.js";
import { chips } from "./filters.js";
import { clock } from "./format.js";
import { lexiconTabs } from "./lexicon.js";
import { blank, guarded, heading, later, pageIn, pager, table } from "./parts.js";

const PAGE_ROWS = 100;

export const marksView = (values) =>
  h(
    "div",
    heading("Lexicon", lexiconTabs("marks")),
    h("div.row.scopes", chips(values, "term", "Only the term")),
    later(() => content(values)),
  );

async function content(values) {
  const [{ marks }, page] = [await get("marks", { term: values.term }), pageIn(values)];
  if (!marks.length) {
    return blank("No marks yet", h("p", "Mark a hit right or wrong, and its term's other hits learn from it."));
  }
  const notes = h("div");
  const rows = marks.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS).map((mark) => {
    const { id, term, heard, verdict, recording, start, end } = mark;
    const onclick = guarded(notes, () => send("DELETE", resource("marks", id)).then(refresh));
    return [
      h("a", { href: href({ q: term }), dir: "auto" }, term),
      h("bdi", heard),
      recording
        ? h("a", { href: recordingHref(recording, { t: start, end }) }, `${recording}, ${clock(start)}`)
        : "everywhere",
      verdict,
      h("button.link.writes", { onclick, "aria-label": `Undo the mark on “${heard}”` }, "Undo"),
    ];
  });
  return [
    notes,
    table(["Term", "Written as", "Where", "Verdict", h("span.unseen", "Actions")], rows),
    pager(page, Math.ceil(marks.length / PAGE_ROWS)),
  ];
}
