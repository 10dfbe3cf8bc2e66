// How the query was pronounced, and the form that corrects it.

import { go, href } from "../address.js";
import { get, resource, send } from "../api.js";
import { fill, h } from "../dom.js";
import { announce, guarded } from "../parts.js";

const MOST_SHOWN = 3;

/** After an edit, `term` and `language` in the URL say whose pronunciation the query is. */
export function pronunciation({ query, pronunciations }, values) {
  const term = values.term ?? (query.includes("/") ? null : query);
  const isMultilingual = new Set(pronunciations.map(({ language }) => language)).size > 1;
  const element = h("div.row.small.pronunciation");
  const notes = h("div");

  function show() {
    const chips = pronunciations.slice(0, isMultilingual ? undefined : MOST_SHOWN).map((said) => {
      const attributes = { title: "Edit this pronunciation", onclick: () => edit(said) };
      return h("button.phonemes", attributes, isMultilingual && h("small", said.language), said.phonemes);
    });
    const more = pronunciations.length - chips.length;
    const meant = pronunciations.find(({ language }) => language === values.language) ?? pronunciations[0];
    fill(
      element,
      h("span.muted", "Sounds like"),
      chips,
      more > 0 && h("span.muted", `and ${more} more`),
      h("button.link", { onclick: () => edit(meant) }, "Edit"),
      values.term && rememberButton(values.term, meant, notes),
    );
  }

  function edit({ language, phonemes }) {
    const input = h("input.phonemes", { value: phonemes, required: true, autocapitalize: "off", spellcheck: "false" });
    const onsubmit = () => go(href({ ...values, q: `/${input.value.replaceAll("/", "").trim()}/`, term, language }));
    const cancel = () => {
      show();
      element.querySelector(".link").focus();
    };
    const form = h(
      "form.row",
      { onsubmit, onkeydown: ({ key }) => key === "Escape" && cancel() },
      h("label.menu", "Phonemes", input),
      h("button.primary", "Search again"),
      h("button.quiet", { type: "button", onclick: cancel }, "Cancel"),
    );
    fill(element, form);
    input.focus();
    input.setSelectionRange(phonemes.length, phonemes.length);
  }

  show();
  return [element, notes];
}

function rememberButton(term, { language, phonemes }, notes) {
  const onclick = guarded(notes, async () => {
    // A PUT replaces the entry, which may be stored under another spelling.
    const [earlier] = (await get("lexicon", { term, language })).entries;
    const pronunciations = [phonemes, ...(earlier?.pronunciations ?? [])];
    await send("PUT", resource("lexicon", earlier?.term ?? term), { language, pronunciations });
    const done = h("a", { href: "?view=lexicon" }, `Remembered for “${term}”`);
    button.replaceWith(done);
    done.focus();
    announce(done.textContent);
  });
  const button = h("button.link.writes", { onclick }, `Remember this pronunciation for “${term}”`);
  return button;
}
