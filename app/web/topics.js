// The topic models: what each topic listens for, and the recordings that are about it.

import { go, href, recordingHref } from "./address.js";
import { get, resource } from "./api.js";
import { h } from "./dom.js";
import { count, number } from "./format.js";
import { blank, command, later, menu, pageIn, pager, percent, titled } from "./parts.js";

const PAGE_TOPICS = 12;
const MOST_REASONS = 10;
const SHOWN_AT_FIRST = 8;

export const topicsView = (values) => titled("Topics", () => content(values));

async function content(values) {
  const { models } = await get("topics");
  if (!models.length) {
    return blank(
      "No topics yet",
      h("p", "Label a few recordings in a table with the columns recording and topic. A model then sorts the rest."),
      command("saidwhen topics train sectors --labels labels.csv"),
    );
  }
  const model = await get(resource("topics", values.model ?? models[0].name));
  const names = models.map(({ name }) => [name, name]);
  const page = pageIn(values);
  const cards = [];
  // One after another, so that the first request scores the archive and the others find that done.
  let turn = Promise.resolve();
  for (const topic of model.topics.slice((page - 1) * PAGE_TOPICS, page * PAGE_TOPICS)) {
    const ask = () => get(`${resource("topics", model.name)}/spot`, { topic: topic.name });
    turn = turn.then(ask, ask);
    cards.push(card(model, topic, turn));
  }
  return [
    h(
      "div.row.toolbar",
      menu("Model", names, model.name, (name) => go(href({ view: "topics", model: name }))),
      h("span.muted", `Learned from ${count(model.labelled, "recording")} with the method ${model.method}`),
    ),
    h("div.cards", cards),
    pager(page, Math.ceil(model.topics.length / PAGE_TOPICS)),
  ];
}

function card(model, { name, reasons, examples }, spotted) {
  const distinct = reasons.filter(({ words }, position) => reasons.findIndex((it) => it.words === words) === position);
  const reason = ({ words, phonemes, recording, channel, start, end }) =>
    h("a.chip", { href: recordingHref(recording, { channel, t: start, end }), title: phonemes }, words || phonemes);
  return h(
    "section.card.small.topic",
    h("div.row", h("h2.title", name), h("a", { href: href({ topic: `${model.name}/${name}` }) }, "Search in it")),
    h("h3", "Listens for"),
    h("div.row", distinct.slice(0, MOST_REASONS).map(reason)),
    later(async () => {
      const { spots } = await spotted;
      const [taught, scores] = [new Set(examples), new Map(spots.map((it) => [it.recording, it.score]))];
      const finds = [...scores.keys()].filter((recording) => !taught.has(recording));
      return [recordingList("Found by the model", finds, scores), recordingList("Examples", examples, new Map())];
    }),
  );
}

function recordingList(title, recordings, scores) {
  const item = (recording) =>
    h(
      "li.row",
      h("a.title", { href: recordingHref(recording) }, recording),
      scores.has(recording) && percent(scores.get(recording)),
    );
  const list = h("ul.ruled", recordings.slice(0, SHOWN_AT_FIRST).map(item));
  const onclick = () => {
    for (const recording of recordings.slice(SHOWN_AT_FIRST)) list.append(item(recording));
    more.remove();
  };
  const more = recordings.length > SHOWN_AT_FIRST && h("button.link", { onclick }, `Show all ${number(recordings.length)}`);
  return h("div.listed", h("h3", `${title}: ${number(recordings.length)}`), list, more);
}
