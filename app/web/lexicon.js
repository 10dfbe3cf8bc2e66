// The pronunciations that users have asked to be remembered.

import { href, plainTerm, query, refresh } from "./address.js";
import { get, resource, send } from "./api.js";
import { h } from "./dom.js";
import { blank, deleting, guarded, heading, later, pageIn, pager, table } from "./parts.js";

const PAGE_ROWS = 100;

const TABS = { lexicon: "Pronunciations", "unknown-words": "Unknown words", marks: "Marks" };

/** Links to the views of what users teach the archive. `current` is the name of one. */
export function lexiconTabs(current) {
  const link = ([view, name]) => h("a", { href: href({ view }), "aria-current": view === current && "page" }, name);
  return h("nav.row.tabs", { "aria-label": "Lexicon" }, Object.entries(TABS).map(link));
}

export const lexiconView = (values) =>
  h(
    "div",
    heading("Lexicon", lexiconTabs("lexicon")),
    later(() => content(pageIn(values))),
  );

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
      h("a", { href: href({ q: plainTerm(term) }) }, term),
      pronunciations.map((phonemes) =>
        h("div.row", h("code", phonemes), pronunciations.length > 1 && forgetOne(term, language, phonemes, notes)),
      ),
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

function forgetOne(term, language, phonemes, notes) {
  const onclick = guarded(notes, async () => {
    if (!confirm(`Forget that “${term}” is said /${phonemes}/?`)) return;
    // Others may have been stored since the page was shown.
    const [stored] = (await get("lexicon", { term, language })).entries;
    const pronunciations = stored?.pronunciations.filter((it) => it !== phonemes) ?? [];
    if (pronunciations.length) await send("PUT", resource("lexicon", term), { language, pronunciations });
    else await send("DELETE", resource("lexicon", term) + query({ language }));
    refresh();
  });
  return h("button.link.writes", { onclick, "aria-label": `Forget /${phonemes}/` }, "Forget this one");
}
