// What was searched for beside the query, how the hits are written, and what came close.

import { href, plainTerm, refresh } from "../address.js";
import { h } from "../dom.js";
import { number } from "../format.js";
import { guarded } from "../parts.js";
import { toggleMark, verdictButton } from "./marking.js";

const MOST_SHOWN = 8;

export function spellings({ query, corrected, spellings, near_misses }, values) {
  const searchFor = (q) => href({ ...values, q, also: null, term: null, language: null });
  const chip = ({ heard, hits }) =>
    h(
      "a.spelling",
      { href: searchFor(plainTerm(heard)), title: `Search for “${heard}”` },
      h("bdi", heard),
      h("small", number(hits)),
    );
  const notes = h("div");

  function judged(spelling, offered) {
    const { id, mark, heard } = spelling;
    const verdict = mark ?? offered;
    const label = `${verdict === "right" ? "Accept" : "Reject"} every “${heard}”`;
    const onclick = guarded(notes, () => toggleMark(spelling, verdict).then(refresh));
    return h("span.judged", chip(spelling), id && verdictButton(verdict, label, Boolean(mark), onclick));
  }

  const line = (name, list, offered) =>
    h("div.row.small.spellings", h("span.muted", name), list.slice(0, MOST_SHOWN).map((it) => judged(it, offered)));
  return [
    corrected &&
      h(
        "p.corrected",
        "Also searched for ",
        h("a", { href: searchFor(corrected) }, corrected),
        `, which “${query}” may stand for.`,
      ),
    spellings.length > 0 && line("Written as", spellings, "wrong"),
    near_misses.length > 0 && line("Near misses", near_misses, "right"),
    notes,
  ];
}
