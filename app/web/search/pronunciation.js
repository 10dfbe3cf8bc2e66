// How the query was pronounced, and the form that corrects it.

import { go, href } from "../address.js";
import { get, resource, send } from "../api.js";
import { fill, h } from "../dom.js";
import { announce, guarded, later } from "../parts.js";

const MOST_SHOWN = 3;

/** After an edit, `term` and `language` in the URL say whose pronunciation the query is. */
export function pronunciation({ pronunciations }, values) {
  const typed = pronunciations[0].term;
  const term = values.term ?? (typed.includes("/") ? null : typed);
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
    fill(element, editor(phonemes, { ...values, term, language }, cancel));
  }

  function cancel() {
    show();
    element.querySelector(".link").focus();
  }

  show();
  return [element, notes];
}

/** The form again, for phonemes that the service refused. */
export function mistyped(values) {
  const cancel = () => go(href({ ...values, q: values.term, term: null, language: null }));
  return h("div.row.small.pronunciation", editor(values.q.slice(1, -1), values, cancel));
}

function editor(phonemes, values, cancel) {
  const input = h("input.phonemes", { value: phonemes, required: true, autocapitalize: "off", spellcheck: "false" });
  const onsubmit = () => go(href({ ...values, q: `/${input.value.replaceAll("/", "").trim()}/` }));

  function insert(phoneme) {
    const [start, end] = [input.selectionStart, input.selectionEnd];
    const [before, after] = [input.value[start - 1], input.value[end]].map((it) => (it && it !== " " ? " " : ""));
    input.setRangeText(before + phoneme + after, start, end, "end");
    input.focus();
  }

  const key = ([phoneme, word]) =>
    h("button.phonemes", { type: "button", onclick: () => insert(phoneme) }, phoneme, h("small", word));
  const keys = later(async () => Object.entries(await get("page/phonemes", { language: values.language })).map(key));
  keys.classList.add("row", "inventory");
  requestAnimationFrame(() => {
    input.focus();
    input.setSelectionRange(phonemes.length, phonemes.length);
  });
  return h(
    "form.row",
    { onsubmit, onkeydown: ({ key }) => key === "Escape" && cancel() },
    h("label.menu", values.term ? `Phonemes of “${values.term}”` : "Phonemes", input),
    h("button.primary", "Search again"),
    h("button.quiet", { type: "button", onclick: cancel }, "Cancel"),
    keys,
  );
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
