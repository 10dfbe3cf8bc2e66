// What the transcripts get wrong again and again, and a field for each one's right spelling.

import { href, plainTerm, recordingHref } from "./address.js";
import { get, resource, send, summariesOf } from "./api.js";
import { fill, h } from "./dom.js";
import { clock, count, facts } from "./format.js";
import { icon } from "./icons.js";
import { lexiconTabs } from "./lexicon.js";
import { announce, blank, guarded, heading, later, marked, percent } from "./parts.js";
import { playAround } from "./player.js";

const [WORDS_AT_ONCE, PLACES, SPELLINGS] = [20, 3, 8];

export const unknownWordsView = (values) =>
  h(
    "div",
    heading("Unknown words", lexiconTabs("unknown-words")),
    later(() => content(values)),
  );

async function content({ where, recording }) {
  const [list, notes] = [h("div"), h("div")];
  const more = h("button.more", { onclick: guarded(notes, loadMore) }, "Show more");

  async function loadMore() {
    const range = { offset: list.children.length, limit: WORDS_AT_ONCE + 1, places: PLACES };
    const { unknown_words: words } = await get("unknown-words", { where, recording, ...range });
    const summaries = await summariesOf(words.flatMap(({ places }) => places.map((it) => it.recording)));
    list.append(...words.slice(0, WORDS_AT_ONCE).map((word) => card(word, summaries)));
    more.hidden = words.length <= WORDS_AT_ONCE;
  }

  await loadMore();
  if (!list.children.length) {
    return blank("No unknown words", h("p", "A word is listed when it seems to be misspelled in two places or more."));
  }
  const advice =
    "These places sound alike, and may be one word that the transcripts get wrong. " +
    "Give it its right spelling, and a search for that tries these sounds too.";
  return [h("p.muted", advice), list, notes, more];
}

function card(word, summaries) {
  const [first, ...others] = word.spellings.slice(0, SPELLINGS);
  const times = (spelling) => h("span.time", ` ×${spelling.count}`);
  return h(
    "section.card.stack.unknown-word",
    h(
      "div.row",
      h("h2", h("bdi", first.heard), times(first)),
      others.map((spelling) => h("span.chip", h("bdi", spelling.heard), times(spelling))),
      h("span.spacer"),
      h("span", { title: "How likely it is to be one misspelled word" }, percent(word.score)),
    ),
    h(
      "p.small.muted",
      facts(count(word.count, "place"), count(word.recordings, "recording")),
      " · ",
      h("code", `/${word.pronunciations[0]}/`),
    ),
    h(
      "ul.ruled",
      word.places.map((place) => placeRow(place, Boolean(summaries.get(place.recording)?.media))),
    ),
    word.spelled ? spelledAs(word.spelled) : spellingForm(word),
  );
}

function placeRow(place, hasMedia) {
  const { recording, channel, start, end } = place;
  const label = `Play ${recording} at ${clock(start)}`;
  const play = { "aria-label": label, title: label, onclick: () => playAround(place) };
  const url = recordingHref(recording, { channel, t: start, end });
  return h(
    "li.row",
    hasMedia && h("button.round.quiet", play, icon("play")),
    h("span.speech", { dir: "auto" }, marked(place.context, place.match)),
    h("span.spacer"),
    h("a.small", { href: url }, h("bdi", place.title ?? recording), " ", h("span.time", clock(start))),
  );
}

const spelledAs = (term) =>
  h("p.row", h("span.badge.good", "In the lexicon"), h("a", { href: href({ q: plainTerm(term) }), dir: "auto" }, term));

function spellingForm({ id, spellings }) {
  const label = `Right spelling of ${spellings[0].heard}`;
  const field = h("input", { required: true, dir: "auto", placeholder: "Right spelling", "aria-label": label });
  const notes = h("div");
  const save = guarded(notes, async () => {
    const { term } = await send("PUT", resource("unknown-words", id), { spelling: field.value });
    fill(element, spelledAs(term)).querySelector("a").focus();
    announce(`${term} is now in the lexicon.`);
  });
  const onsubmit = (event) => {
    event.preventDefault();
    save();
  };
  const element = h("div.writes", h("form.row", { onsubmit }, field, h("button", "Add to the lexicon")), notes);
  return element;
}
