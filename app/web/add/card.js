// One recording's files, with the fields that correct what was guessed from their names.

import { fill, h } from "../dom.js";
import { count, duration, number } from "../format.js";
import { menu, recordingLink } from "../parts.js";
import { inOwnWords } from "../wording.js";
import { secondListener } from "./jobs.js";
import { hasOtherRecordings } from "./sending.js";

const MOST_REPORTED = 10;
const VERBS = { created: "Indexed", updated: "Updated", replaced: "Replaced", unchanged: "Already indexed" };

/** Gives the element, and a function that brings it up to date with the group. */
export function groupCard(group, languages, listeners, { onEdit, onSend }) {
  function edit(owner, name, value) {
    owner[name] = value;
    reopen(group);
    update();
    onEdit();
  }

  function field(owner, name, attributes) {
    const oninput = ({ target }) => edit(owner, name, target.value);
    return h("input", { value: owner[name], spellcheck: "false", oninput, ...attributes });
  }

  function fileRow(file) {
    const onchange = ({ target }) => edit(file, "isChosen", target.checked);
    const naming = { "aria-label": `Recognizer of ${file.path}`, placeholder: "A new one" };
    return h(
      "li.row",
      h(
        "label.line.file",
        h("input", { type: "checkbox", checked: file.isChosen, onchange }),
        h("span", file.path, h("small", file.doubt)),
      ),
      file === group.media ? mediaUse() : h("label.menu", "Recognizer", field(file, "recognizer", naming)),
    );
  }

  function mediaUse() {
    if (!secondListener(listeners)) return h("span.badge.good", "to play");
    const uses = [
      ["", group.transcripts.length ? "To play" : "Transcribe if it is new"],
      ["listen", "Also listen for names"],
    ];
    return menu("Use", uses, group.use, (use) => edit(group, "use", use));
  }

  const chooseLanguage = (code) => edit(group, "language", code);
  const idField = field(group, "recording", { placeholder: "As named in the files" });
  const fields = h(
    "fieldset",
    h(
      "div.row",
      h("label.menu.name", "Recording", idField),
      (group.transcripts.length > 0 || listeners.recognizers.length > 0) &&
        menu("Language", languages, group.language, chooseLanguage),
    ),
    h("ul", group.transcripts.concat(group.media ?? []).map(fileRow)),
  );
  const status = h("div.row.status");
  const reports = h("div.reports");
  const element = h("li.card.small.group", fields, reports, status);

  function sendRest() {
    if (group.media) group.media.isChosen = false;
    edit(group, "recording", "");
    onSend(false);
  }

  function update() {
    const { state, message, progress, indexed = [], leftOut = [], failures = [], attached, job } = group;
    // With no id, the service names one recording in conflict, but would replace all that are.
    const conflict = group.recording.trim() ? "Replace the stored recording" : "Replace every recording in conflict";
    const consent = { asking: "Go ahead", conflict }[state];
    element.dataset.state = state;
    if (!group.recording) idField.value = "";
    fields.disabled = state === "sending";
    fields.hidden = state === "done" || state === "partial";
    fill(
      reports,
      firstOf(indexed, (it) => report(it, languages), "stored"),
      firstOf(failures, ({ detail }) => h("p.problem", { role: "alert" }, `Not stored: ${inOwnWords(detail)}`), "failed"),
      firstOf(leftOut, ({ name, reason }) => h("p.left-out", `Left out: ${name}: ${inOwnWords(reason)}`), "left out"),
      attached && h("p.stored", "Attached ", group.media.path, " to ", recordingLink(attached), "."),
      job && h("p.stored", "Sent ", group.media.path, " to be transcribed. That goes on if you close this page."),
    );
    fill(
      status,
      message && (state === "sending" ? h("span.muted", message) : h("p.problem", { role: "alert" }, message)),
      state === "sending" && h("progress", { value: progress, "aria-label": message }),
      consent && h("button.danger", { onclick: () => onSend(true) }, consent),
      state === "partial" && hasOtherRecordings(group) && h("button", { onclick: sendRest }, "Index its other recordings"),
    );
  }

  update();
  return { element, update };
}

/** After an edit, what the card asked no longer holds. */
export const reopen = (group) => Object.assign(group, { state: "ready", message: "" });

const firstOf = (items, line, verb) => [
  items.slice(0, MOST_REPORTED).map(line),
  items.length > MOST_REPORTED && h("p.muted", `And ${number(items.length - MOST_REPORTED)} more ${verb}.`),
];

function report({ recording, status, language, words, seconds, recognizers, notes }, languages) {
  const spoken = languages.find(([code]) => code === language)?.[1] ?? language;
  const facts = `${count(words, "word")} in ${spoken}, ${duration(seconds)}. Recognizers: ${recognizers.join(", ")}.`;
  return h(
    "div",
    h("p.stored", `${VERBS[status]} `, recordingLink(recording), `: ${facts}`),
    notes.map((note) => h("p.muted", `Note: ${inOwnWords(note)}`)),
  );
}
