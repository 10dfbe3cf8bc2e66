// What can be done with one recording.

import { listen, secondListener } from "../add/jobs.js";
import { go, href, query, recordingHref, refresh } from "../address.js";
import { resource, send, summaryOf } from "../api.js";
import { fill, h } from "../dom.js";
import { count, facts } from "../format.js";
import { icon } from "../icons.js";
import { deleting, guarded } from "../parts.js";
import { stop } from "../player.js";

export function actions({ id, media, language, recognizers }, listeners) {
  const hasMedia = Boolean(media);
  const notes = h("div.notes");
  const attach = guarded(notes, async () => {
    const [file] = picker.files;
    picker.value = "";
    const question = `Replace the audio or video of “${id}” with ${file.name}? This can't be undone.`;
    if ((await summaryOf(id))?.media && !confirm(question)) return;
    const progress = h("progress", { "aria-label": `Uploading ${file.name}`, value: 0 });
    fill(notes, progress);
    await send("PUT", resource("media", id), file, (share) => (progress.value = share));
    stop();
    if (notes.isConnected) refresh();
  });
  const picker = h("input", { type: "file", accept: "audio/*,video/*", hidden: true, onchange: attach });

  const remove = (kind, question, then) =>
    deleting(notes, resource(kind, id), question, () => {
      stop();
      then();
    });
  const detach = remove("media", `Remove the audio or video of “${id}”? Its transcripts stay.`, refresh);
  const erase = remove("recordings", `Delete “${id}” with its transcripts and media? This can't be undone.`, () =>
    go("?view=recordings"),
  );

  const second = hasMedia && language === "en" && secondListener(listeners);
  const hear = guarded(notes, () => listen(id, { recognizers: second }).then(() => go("?view=add")));
  const hearing = { onclick: hear, title: "A second recognizer finds names that the transcript got wrong" };

  const attaching = hasMedia ? "Replace media" : "Attach audio or video";
  const buttons = h(
    "div.row.small.actions",
    h("a.button", { href: href({ recording: id }) }, icon("search"), "Search in it"),
    h("button.writes", { onclick: () => picker.click() }, icon("upload"), attaching),
    second && !recognizers.includes(second) && h("button.writes", hearing, icon("microphone"), "Listen for names"),
    hasMedia && h("button.quiet.writes", { onclick: detach }, "Remove media"),
    h("button.quiet.danger.writes", { onclick: erase }, "Delete"),
    picker,
  );
  return [buttons, notes];
}

/** Every output that the recording holds, by recognizer. Any recognizer but the only one can be removed. */
export function outputList({ id, recognizers, outputs }) {
  const notes = h("div");
  const hasChannels = outputs.some(({ channel }) => channel !== "1");

  function line({ kind, tokens, channel, rank }) {
    const size = count(tokens, kind === "word" ? "token" : kind);
    return h("small", facts(size, hasChannels && `channel ${channel}`, rank > 1 && `rank ${rank}`));
  }

  function item(recognizer) {
    const url = resource("recordings", id) + query({ recognizer });
    const question = `Remove all that ${recognizer} wrote from “${id}”? This can't be undone.`;
    const onclick = deleting(notes, url, question, () => notes.isConnected && go(recordingHref(id)));
    const remove = h("button.link.danger.writes", { onclick, "aria-label": `Remove ${recognizer}` }, "Remove");
    const own = outputs.filter((it) => it.recognizer === recognizer);
    return h("li", h("div.row", h("span.name", recognizer), recognizers.length > 1 && remove), own.map(line));
  }

  return h("section.outputs", h("h2", "Outputs"), h("ul.ruled", recognizers.map(item)), notes);
}
