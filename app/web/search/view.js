// The search box, and what it found.

import { go, href, query } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { icon } from "../icons.js";
import { announce, blank, later, menu } from "../parts.js";
import { clipButton } from "./examples.js";
import { hitList } from "./hits.js";
import { pronunciation } from "./pronunciation.js";
import { spellings } from "./spellings.js";
import { timelines } from "./timelines.js";
import { welcome } from "./welcome.js";

const PAGE_HITS = 20;
const FORMS = [
  ["", "Include"],
  ["false", "Leave out"],
];
const KEYS = [
  [["j", "k"], "next and previous hit"],
  [["o"], "open it"],
  [["t"], "its transcript"],
  [["p", "r"], "pause, play again"],
  [["/"], "new search"],
];

export function searchView(values) {
  const { q = "", also, recording, topic, ranking, forms, min_score } = values;
  const asked = { q, also, recording, topic, ranking, forms, min_score, all: values.all === "true" };
  if (!q.trim()) return h("div.landing", welcome(searchBox(asked), scopes(values)));
  return h(
    "div",
    h("h1.unseen", "Search"),
    searchBox(asked),
    scopes(values),
    later(() => results(asked, values)),
  );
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
    "data-focus": true,
  });
  input.setSelectionRange(asked.q.length, asked.q.length);
  const onsubmit = () => go(href({ ...asked, q: input.value.trim(), also: null, all: false }));
  const button = h("button.primary", "Search");
  const [clip, notes] = clipButton(asked);
  return [h("form.card.line.search-box", { role: "search", onsubmit }, icon("search"), input, clip, button), notes];
}

function scopes(values) {
  const chip = (name) => {
    const lifting = { href: href({ ...values, [name]: null }), title: `Search without this ${name}` };
    return values[name] && h("a.chip", lifting, `Only in the ${name}`, h("b", values[name]), icon("close"));
  };
  const also = values.also.map((term) => {
    const lifting = { href: href({ ...values, also: values.also.filter((it) => it !== term) }), title: "Leave it out" };
    return h("a.chip", lifting, "Also heard as", h("b", term), icon("close"));
  });
  return h("div.row.scopes", also, chip("recording"), chip("topic"));
}

async function results(asked, values) {
  const page = (offset) => get("search", { ...asked, limit: PAGE_HITS, offset, timeline: offset === 0 });
  const [result, { models }] = await Promise.all([page(0), get("topics")]);
  const total = (result.total_exact ? "" : "About ") + count(result.total, asked.all ? "candidate" : "hit");
  announce(total);
  const weaker = { href: href({ ...values, all: !asked.all }) };
  const exported = { href: `search${query({ ...asked, format: "csv" })}`, download: "hits.csv" };
  const tools = h(
    "div.row.toolbar",
    h("h2", total),
    result.total > 0 && h("a", weaker, asked.all ? "Hide weaker candidates" : "Show weaker candidates"),
    h("span.spacer"),
    choices(values, models),
    result.total > 0 && h("a.button", exported, icon("download"), "Export CSV"),
  );
  const said = [pronunciation(result, values), spellings(result, values)];
  if (!result.total) return [said, tools, nothingFound(asked, weaker)];
  const list = await hitList(result, page, (hit) => overview.point(hit));
  const overview = timelines(result.timeline, values, list.reveal);
  const key = (name) => h("kbd", name);
  const keys = KEYS.map(([names, does]) => h("li", h("span", names.map(key)), does));
  return [said, tools, h("div.columns", list.element, h("aside", overview.element, h("ul.muted.keys", keys)))];
}

function choices(values, models) {
  const choose = (name) => (value) => go(href({ ...values, [name]: value }));
  const topics = models.flatMap(({ name, topics }) => topics.map((topic) => [`${name}/${topic}`, `${name}: ${topic}`]));
  const rankings = [
    ["", "Probability"],
    ["distance", "Edit distance"],
  ];
  return [
    topics.length > 0 && menu("Topic", [["", "Any"], ...topics], values.topic, choose("topic")),
    values.ranking !== "distance" && menu("Word forms", FORMS, values.forms, choose("forms")),
    menu("Rank by", rankings, values.ranking, choose("ranking")),
  ];
}

function nothingFound({ q, all }, weaker) {
  const advice = "If it is said differently, edit the pronunciation or spell it the way it sounds.";
  return blank(
    all ? `Nothing sounds like “${q}”` : `No sure hit for “${q}”`,
    h("p", advice),
    !all && h("a.button.primary", weaker, "Show weaker candidates"),
  );
}
