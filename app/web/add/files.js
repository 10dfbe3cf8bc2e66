// Getting files from the user: dropped anywhere on the page, or picked. Each comes as `{ path, open }`.
// `open()` gives a promise of the File: opening thousands at once would freeze the page.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { session } from "../session.js";

/** `receive` gets a promise of the files, since walking a large folder takes a while. */
export function acceptDrops(receive) {
  const hasFiles = ({ dataTransfer }) => dataTransfer.types.includes("Files");
  const highlight = (isOn) => document.body.classList.toggle("dropping", isOn && session.can_write);
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener("dragleave", ({ relatedTarget }) =>
    highlight(Boolean(relatedTarget) && document.body.matches(".dropping")),
  );
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(false);
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    if (session.can_write) receive(Promise.all(items.map(filesOfItem)).then((lists) => lists.flat()));
  });
}

function filesOfItem(item) {
  const entry = item.webkitGetAsEntry();
  return entry?.isDirectory ? filesUnder(entry) : [withPath(item.getAsFile())];
}

const withPath = (file) => ({ path: file.webkitRelativePath || file.name, open: async () => file });

async function filesUnder(entry) {
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), open: () => new Promise(entry.file.bind(entry)) }];
  const reader = entry.createReader();
  const lists = [];
  // A reader gives a hundred entries at a time.
  for (let entries; (entries = await new Promise(reader.readEntries.bind(reader))).length;) {
    lists.push(...(await Promise.all(entries.map(filesUnder))));
  }
  return lists.flat();
}

export function dropZone(receive) {
  const picker = (label, attributes) => {
    const onchange = () => {
      const files = [...input.files].map(withPath);
      input.value = "";
      receive(Promise.resolve(files));
    };
    const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
    return [h("button", { onclick: () => input.click() }, label), input];
  };
  return h(
    "div.card.drop-zone",
    icon("upload"),
    h("h2", "Drop transcripts, audio or whole folders here"),
    h(
      "p.muted.small",
      "Recognizers' output, subtitles, Teams and Otter exports, plain text and more. ",
      "Files of one name become one recording.",
    ),
    h("div.row", picker("Choose files", { multiple: true }), picker("Choose a folder", { webkitdirectory: true })),
  );
}
