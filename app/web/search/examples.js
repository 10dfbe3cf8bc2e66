// Searching by example: for words that are selected in a transcript, or for what is said in a clip.

import { go, href } from "../address.js";
import { get, resource, send } from "../api.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { guarded } from "../parts.js";

/** Gives the button, and the element for its messages. */
export function clipButton(asked) {
  const notes = h("div");
  const onchange = guarded(notes, async () => {
    const [file] = picker.files;
    picker.value = "";
    fill(notes, h("p.muted", { role: "status" }, `Listening to ${file.name}…`));
    const example = await send("POST", "examples", file);
    if (notes.isConnected) go(href({ ...asked, ...example, all: false }));
  });
  const picker = h("input.clip", { type: "file", accept: "audio/*,video/*", hidden: true, onchange });
  const label = "Search for what is said in a short audio clip";
  const attributes = { type: "button", "aria-label": label, title: label, onclick: () => picker.click() };
  return [[h("button.round.quiet", attributes, icon("microphone")), picker], notes];
}

/** A bar that shows while some of the `words` are selected. Each has an element, a start and an end. */
export function selectionBar(recording, channel, words) {
  const notes = h("div");
  let chosen = [];
  const onclick = guarded(notes, async () => {
    const stretch = { start: chosen[0].start, end: chosen.at(-1).end, channel };
    go(href(await get(resource("examples", recording), stretch)));
  });
  // A press on the button must not clear the selection.
  const onmousedown = (event) => event.preventDefault();
  const button = h("button.primary", { onclick, onmousedown }, icon("search"), "Find where this is said");
  const bar = h("div.selection", { hidden: true }, button, notes);

  function onSelection() {
    if (!bar.isConnected) return document.removeEventListener("selectionchange", onSelection);
    const range = getSelection().isCollapsed ? null : getSelection().getRangeAt(0);
    chosen = range ? words.filter(({ element }) => holdsSome(range, element.firstChild)) : [];
    bar.hidden = !chosen.length;
    fill(notes);
  }

  requestAnimationFrame(() => document.addEventListener("selectionchange", onSelection));
  return bar;
}

const holdsSome = (range, text) =>
  range.intersectsNode(text) &&
  !(range.endContainer === text && range.endOffset === 0) &&
  !(range.startContainer === text && range.startOffset === text.length);
