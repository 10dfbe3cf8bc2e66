// A recording's metadata and speakers, and the forms that change them.

import { href, query, recordingHref, refresh } from "../address.js";
import { get, resource, send } from "../api.js";
import { fill, h } from "../dom.js";
import { count, duration, speakerName } from "../format.js";
import { guarded, isWebUrl, later, outsideLink, problem } from "../parts.js";

const USUAL_FIELDS = ["title", "date", "url"];

export function metadataList({ id, metadata }) {
  const stored = new Map(Object.entries(metadata));
  const value = (field, text) =>
    field === "url" && isWebUrl(text) ? outsideLink(text, text) : h("bdi", text);
  const pairs = [...stored].map(([field, text]) => [h("dt", field), h("dd", value(field, text))]);
  const edit = h("button.link.writes", { onclick: () => fill(body, metadataForm(id, stored)) }, "Edit metadata");
  const body = h("div", h("dl", pairs), edit);
  return h("section.described", h("h2", "Metadata"), body);
}

function metadataForm(id, stored) {
  const notes = h("div");
  const rows = [];
  const list = h("div.stack");

  function addRow(field) {
    const text = stored.get(field) ?? "";
    const name = field ? null : h("input", { "aria-label": "New field", placeholder: "Field" });
    const attributes = { dir: "auto", "aria-label": field ?? "Its value", placeholder: field === "date" && "YYYY-MM-DD" };
    const input = text.includes("\n") ? h("textarea", attributes, text) : h("input", { ...attributes, value: text });
    rows.push({ field, name, input, shown: input.value });
    list.append(h("div.stack", name ?? h("span.muted", field), input));
    name?.focus();
  }

  const onsubmit = guarded(notes, async () => {
    // Only what was changed is sent, so that nobody else's change is undone.
    const changed = rows.filter(({ input, shown }) => input.value !== shown);
    const metadata = Object.fromEntries(changed.map(({ field, name, input }) => [field ?? name.value, input.value]));
    await send("PATCH", resource("recordings", id), { metadata });
    refresh();
  });
  for (const field of new Set([...USUAL_FIELDS, ...stored.keys()])) addRow(field);
  requestAnimationFrame(() => rows[0].input.focus());
  const plain = (onclick, text) => h("button.quiet", { type: "button", onclick }, text);
  const buttons = [h("button.primary", "Save"), plain(() => addRow(null), "Add a field"), plain(refresh, "Cancel")];
  return h("form.stack", { onsubmit }, list, h("small", "An empty field is removed."), notes, h("div.row", buttons));
}

export function speakerList({ id, speaker_labels }) {
  const item = (speaker) => {
    const { label, name, seconds, channel, start, first_words } = speaker;
    const only = { href: href({ recording: id, speaker: name ?? label }), title: "Search in what they said" };
    const onclick = () => fill(line, nameForm(id, speaker));
    const rename = h("button.link.writes", { onclick, "aria-label": `Name ${speakerName(label)}` }, "Name");
    const line = h("div.row", h("a.title", only, name ?? speakerName(label)), h("span.time", duration(seconds)), rename);
    const first = h("a.muted", { href: recordingHref(id, { channel, t: start }), dir: "auto" }, `“${first_words}…”`);
    return h("li", line, h("small", first));
  };
  const list = async () => h("ul.ruled", (await get(resource("page/speakers", id))).map(item));
  return speaker_labels.length > 0 && h("section.described.speakers", h("h2", "Speakers"), later(list));
}

function nameForm(id, { label, name }) {
  const notes = h("div");
  const input = h("input", { value: name, placeholder: label, "aria-label": `Name of ${speakerName(label)}` });
  const onsubmit = guarded(notes, async () => {
    await send("PATCH", resource("recordings", id), { speakers: { [label]: input.value } });
    refresh();
  });
  requestAnimationFrame(() => input.focus());
  const onkeydown = ({ key }) => key === "Escape" && refresh();
  return h("form.row", { onsubmit, onkeydown }, input, h("button.primary", "Save"), notes);
}

/** Gives the button, and the element for its messages. `then` is called once a table is stored. */
export function tableButton(then) {
  const notes = h("div");

  async function load(file, skip_unknown) {
    fill(notes);
    try {
      const { recordings, fields, unknown } = await send("POST", `metadata${query({ skip_unknown })}`, file);
      const skipped = unknown.length > 0 && ` Skipped ${count(unknown.length, "row")}.`;
      fill(notes, h("p", { role: "status" }, `Set ${fields.join(", ")} for ${count(recordings, "recording")}.`, skipped));
      then();
    } catch (error) {
      const skip = h("button", { onclick: () => load(file, true) }, "Skip those rows");
      fill(notes, problem(error), error.message.includes(skip.textContent) && skip);
    }
  }

  const onchange = () => {
    const [file] = picker.files;
    picker.value = "";
    const question = `Set the fields in ${file.name}? They replace those of the same names.`;
    if (confirm(question)) load(file, false);
  };
  const picker = h("input.table", { type: "file", accept: ".csv,.tsv,.txt", hidden: true, onchange });
  const title = "A CSV file with a recording column. Every other column is a field.";
  return [[h("button.writes", { onclick: () => picker.click(), title }, "Load metadata"), picker], notes];
}
