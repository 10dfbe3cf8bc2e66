// What can be done with one recording.

import { go, href, refresh } from "../address.js";
import { resource, send } from "../api.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { guarded } from "../parts.js";
import { stop } from "../player.js";

export function actions(id, hasMedia) {
  const notes = h("div.notes");
  const attach = guarded(notes, async () => {
    const [file] = picker.files;
    picker.value = "";
    const progress = h("progress", { "aria-label": `Uploading ${file.name}`, value: 0 });
    fill(notes, progress);
    await send("PUT", resource("media", id), file, (share) => (progress.value = share));
    stop();
    if (notes.isConnected) refresh();
  });
  const picker = h("input", { type: "file", accept: "audio/*,video/*", hidden: true, onchange: attach });

  const remove = (kind, question, then) =>
    guarded(notes, async () => {
      if (!confirm(question)) return;
      await send("DELETE", resource(kind, id));
      stop();
      then();
    });
  const detach = remove("media", `Remove the audio or video of “${id}”? Its transcripts stay.`, refresh);
  const erase = remove("recordings", `Delete “${id}” with its transcripts and media? This can't be undone.`, () =>
    go("?view=recordings"),
  );

  const buttons = h(
    "div.row.actions",
    h("a.button", { href: href({ recording: id }) }, icon("search"), "Search in it"),
    h(
      "button.writes",
      { onclick: () => picker.click() },
      icon("upload"),
      hasMedia ? "Replace media" : "Attach audio or video",
    ),
    hasMedia && h("button.quiet.writes", { onclick: detach }, "Remove media"),
    h("button.quiet.danger.writes", { onclick: erase }, "Delete"),
    picker,
  );
  return [buttons, notes];
}
