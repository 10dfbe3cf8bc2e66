// The pronunciations that users have asked to be remembered.

import { href, query, refresh } from "./address.js";
import { get, resource } from "./api.js";
import { h } from "./dom.js";
import { blank, deleting, pageIn, pager, table, titled } from "./parts.js";

const PAGE_ROWS = 100;

export const lexiconView = (values) => titled("Lexicon", () => content(pageIn(values)));

async function content(page) {
  const { entries } = await get("lexicon");
  if (!entries.length) {
    const advice =
      "When a name is said differently than it is spelled, search for it, edit how it sounds, and remember that.";
    return blank("No pronunciations yet", h("p", advice));
  }
  const notes = h("div");
  const rows = entries.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS).map(({ term, language, pronunciations }) => {
    const url = resource("lexicon", term) + query({ language });
    const onclick = deleting(notes, url, `Forget how “${term}” is said?`, refresh);
    return [
      h("a", { href: href({ q: term }) }, term),
      pronunciations.map((phonemes) => h("div", h("code", phonemes))),
      language,
      h("button.link.writes", { onclick, "aria-label": `Forget ${term}` }, "Forget"),
    ];
  });
  return [
    h("p.muted", "Every search for one of these terms tries its pronunciations too."),
    notes,
    table(["Term", "Said as", "Language", h("span.unseen", "Actions")], rows),
    pager(page, Math.ceil(entries.length / PAGE_ROWS)),
  ];
}
