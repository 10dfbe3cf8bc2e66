// The search box, and what it found.

import { go, href, place, query } from "../address.js";
import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { chips, ordersBy, unsorting } from "../filters.js";
import { count } from "../format.js";
import { icon } from "../icons.js";
import { announce, blank, later, menu, problem } from "../parts.js";
import { session } from "../session.js";
import { watchButton } from "../watchlists.js";
import { clipButton } from "./examples.js";
import { facets } from "./facets.js";
import { handOver } from "./hand-over.js";
import { hitList } from "./hits.js";
import { review } from "./marking.js";
import { mistyped, pronunciation } from "./pronunciation.js";
import { spellings } from "./spellings.js";
import { pointAtMistake, syntaxHelp, understanding } from "./syntax.js";
import { welcome } from "./welcome.js";

const PAGE_HITS = 20;
const MOST_HITS = 100_000;
const FORMS = [
  ["", "Include"],
  ["false", "Leave out"],
];
const KEYS = [
  [["j", "k"], "next and previous hit"],
  [["o"], "open it"],
  [["t"], "its transcript"],
  [["y", "n"], "mark it right, wrong"],
  [["p", "r"], "pause, play again"],
  [["/"], "new search"],
];

export function searchView({ hit: sought, ...values }) {
  const { q = "", also, recording, speaker, where, topic, sort, ranking, forms, min_score } = values;
  const asked = { q, also, recording, speaker, where, topic, sort, ranking, forms, min_score };
  asked.all = values.all === "true";
  const box = searchBox(asked);
  if (!q.trim()) return h("div.landing", welcome(box, [scopes(values), syntaxHelp()]));

  function failed(error) {
    pointAtMistake(view.querySelector(".search-box input"), error);
    return [/^\/[^/]*\/$/.test(q) && error.status === 422 && mistyped(values), problem(error), unsorting(values)];
  }

  const found = later(() => results(asked, values, sought).catch(failed));
  const view = h("div", h("h1.unseen", "Search"), box, syntaxHelp(), scopes(values), found);
  return view;
}

function searchBox(asked) {
  const input = h("input", {
    type: "search",
    value: asked.q,
    placeholder: "A name, a word or a phrase",
    "aria-label": "Search term",
    dir: "auto",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    // After a search, keys go to the hits.
    "data-focus": !asked.q.trim(),
  });
  input.setSelectionRange(asked.q.length, asked.q.length);
  const onsubmit = () => go(href({ ...asked, q: input.value.trim(), also: null, all: false }));
  const button = h("button.primary", "Search");
  const [clip, notes] = clipButton(asked);
  return [h("form.card.line.search-box", { role: "search", onsubmit }, icon("search"), input, clip, button), notes];
}

const scopes = (values) =>
  h(
    "div.row.scopes",
    chips(values, "also", "Also heard as"),
    chips(values, "recording", "Only in the recording"),
    chips(values, "topic", "Only in the topic"),
    chips(values, "speaker", "Only said by"),
    chips(values, "where", "Only where"),
  );

async function results(asked, values, sought) {
  const page = (offset, limit = PAGE_HITS) => get("search", { ...asked, limit, offset });
  const inRecording = (recording) => get("search", { ...asked, recording, limit: MOST_HITS });
  const limit = Math.max(PAGE_HITS, place().depth ?? 0);
  const first = get("search", { ...asked, limit, doubts: session.can_write });
  const [result, { models }, fields] = await Promise.all([first, get("topics"), get("page/fields")]);
  const totalOf = (found) => (found.total_exact ? "" : "About ") + count(found.total, asked.all ? "candidate" : "hit");
  const [total, written] = [h("h2", totalOf(result)), h("div", spellings(result, values))];
  const onLearn = (found) => [fill(total, totalOf(found)), fill(written, spellings(found, values))];
  announce(totalOf(result));
  const weaker = { href: href({ ...values, all: !asked.all }) };
  const exported = { href: `search${query({ ...asked, format: "csv" })}`, download: "hits.csv" };
  const tools = h(
    "div.row.toolbar",
    total,
    result.total > 0 && h("a", weaker, asked.all ? "Hide weaker candidates" : "Show weaker candidates"),
    h("span.spacer"),
    choices(values, models, fields),
    h(
      "div.row.outlets",
      watchButton(asked),
      result.total > 0 && [h("a.button", exported, icon("download"), "Export CSV"), handOver(asked, result)],
    ),
  );
  const isOneTerm = result.pronunciations[0]?.term === result.understood.replace(/^"(.*)"$/, "$1");
  const reviewing = isOneTerm && (await review(result, result.pronunciations[0].term));
  const said = [(isOneTerm ? pronunciation : understanding)(result, values), written, reviewing];
  if (!result.total) return [said, tools, nothingFound(asked, weaker)];
  const beside = facets(result, asked, values, fields, { reveal: (...at) => list.reveal(...at), onCount: onLearn });
  const list = await hitList(result, { page, inRecording, onSelect: beside.point, onLearn, values, sought });
  const key = (name) => h("kbd", name);
  const keys = KEYS.map(([names, does]) => h("li", h("span", names.map(key)), does));
  return [said, tools, h("div.columns.found", h("aside", beside.element, h("ul.muted.keys", keys)), list.element)];
}

function choices(values, models, fields) {
  const choose = (name) => (value) => go(href({ ...values, [name]: value }));
  const topics = models.flatMap(({ name, topics }) => topics.map((topic) => [`${name}/${topic}`, `${name}: ${topic}`]));
  const rankings = [
    ["", "Probability"],
    ["distance", "Edit distance"],
  ];
  const orders = [["", "Best first"], ["time", "Recording and time"], ...ordersBy(fields)];
  return [
    menu("Sort", orders, values.sort, choose("sort")),
    topics.length > 0 && menu("Topic", [["", "Any"], ...topics], values.topic, choose("topic")),
    values.ranking !== "distance" && menu("Word forms", FORMS, values.forms, choose("forms")),
    menu("Rank by", rankings, values.ranking, choose("ranking")),
  ];
}

function nothingFound({ q, all, recording, speaker, where, topic }, weaker) {
  const advice = [topic ?? [], recording, speaker, where].flat().length
    ? "The filters above leave some recordings out. Click one to lift it."
    : "If it is said differently, spell it the way it sounds, or change its pronunciation above.";
  return blank(
    all ? `Nothing sounds like “${q}”` : `No sure hit for “${q}”`,
    h("p", advice),
    !all && h("a.button.primary", weaker, "Show weaker candidates"),
  );
}
