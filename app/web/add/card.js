// One recording's files, with the fields that correct what was guessed from their names.

import { recordingHref } from "../address.js";
import { fill, h } from "../dom.js";
import { menu } from "../parts.js";

/** Gives the element, and a function that brings it up to date with the group. */
export function groupCard(group, languages, { onEdit, onReplace }) {
  const field = (owner, name, attributes) =>
    h("input", {
      value: owner[name],
      spellcheck: "false",
      oninput: ({ target }) => (owner[name] = target.value),
      ...attributes,
    });

  function fileRow(file) {
    const onchange = ({ target }) => {
      file.isChosen = target.checked;
      onEdit();
    };
    return h(
      "li",
      h(
        "label.file",
        h("input", { type: "checkbox", checked: file.isChosen, onchange }),
        h("span", file.path, h("small", file.doubt)),
      ),
      file === group.media
        ? h("span.badge.good", "to play")
        : h("label.menu", "Recognizer", field(file, "recognizer", { "aria-label": `Recognizer of ${file.path}` })),
    );
  }

  const fields = h(
    "fieldset",
    h(
      "div.row",
      h("label.menu.name", "Recording", field(group, "recording", { placeholder: "As named in the files" })),
      group.transcripts.length > 0 && menu("Language", languages, group.language, (code) => (group.language = code)),
    ),
    h("ul", [...group.transcripts, ...(group.media ? [group.media] : [])].map(fileRow)),
  );
  const status = h("div.row.status");
  const element = h("li.card.group", fields, status);

  function update() {
    const { state, message, progress, stored } = group;
    element.dataset.state = state;
    fields.disabled = state === "sending";
    fields.hidden = state === "done";
    const hasFailed = state === "failed" || state === "conflict";
    fill(
      status,
      state === "done" && h("a", { href: recordingHref(stored) }, stored),
      message && h(hasFailed ? "p.problem" : "span.muted", { role: hasFailed && "alert" }, message),
      state === "sending" && h("progress", { value: progress, "aria-label": message }),
      state === "conflict" && h("button.danger", { onclick: onReplace }, "Replace the stored recording"),
    );
  }

  update();
  return { element, update };
}
