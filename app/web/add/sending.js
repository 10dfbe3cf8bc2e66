// Sending one group of files. Its state goes from `ready` by `sending` to `done`, `conflict` or `failed`.

import { resource, send } from "../api.js";
import { count, duration } from "../format.js";

const BUSY_TRIES = 20;
const BUSY_MILLISECONDS = 2000;
const VERBS = { created: "Indexed", updated: "Updated", replaced: "Replaced", unchanged: "Already indexed" };

export const chosenIn = (group) => [...group.transcripts, group.media].filter((file) => file?.isChosen);

/** `report` is called whenever the group's state, message or progress has changed. */
export async function sendGroup(group, report, replace = false) {
  const update = (changes) => report(Object.assign(group, changes));
  const outcomes = [];
  try {
    let recording = group.recording.trim();
    const transcripts = group.transcripts.filter(({ isChosen }) => isChosen);
    if (transcripts.length) {
      const onProgress = (share) => update(share < 1 ? { progress: share } : { message: "Indexing…", progress: null });
      update({ state: "sending", message: "Uploading…", progress: 0 });
      const fields = await form(group, transcripts, replace);
      const reply = await patiently(() => send("POST", "index", fields, onProgress));
      recording = group.stored = reply.recording;
      outcomes.push(outcome(reply));
    }
    if (group.media?.isChosen) {
      const file = await group.media.open();
      update({ state: "sending", message: `Uploading ${file.name}…`, progress: 0 });
      await patiently(() => send("PUT", resource("media", recording), file, (progress) => update({ progress })));
      group.stored = recording;
      outcomes.push(`Attached ${file.name}.`);
    }
    update({ state: "done", message: outcomes.join(" ") });
  } catch (error) {
    const advice = error.status === 404 && "Add its transcript too, or make one with `saidwhen transcribe`.";
    const message = [...outcomes, error.message, advice].filter(Boolean).join(" ");
    update({ state: error.status === 409 ? "conflict" : "failed", message });
  }
}

async function form({ recording, language }, transcripts, replace) {
  const fields = new FormData();
  for (const [name, value] of Object.entries({ recording: recording.trim(), language, replace }))
    fields.append(name, value);
  for (const { recognizer, path, open, sides } of transcripts) {
    if (!recognizer.trim()) throw new Error(`Name the recognizer that wrote ${path}.`);
    const files = await Promise.all([open(), ...sides.map((side) => side.open())]);
    for (const file of files) fields.append(recognizer.trim(), file, file.name);
  }
  return fields;
}

function outcome({ status, words, seconds, recognizers, others }) {
  const more = others.length ? ` The files held ${count(others.length, "more recording")}.` : "";
  return `${VERBS[status]}: ${count(words, "word")}, ${duration(seconds)}, ${count(recognizers.length, "recognizer")}.${more}`;
}

async function patiently(request) {
  for (let tries = 1; ; tries++) {
    try {
      return await request();
    } catch (error) {
      if (error.status !== 429 || tries === BUSY_TRIES) throw error;
      await new Promise((resolve) => setTimeout(resolve, BUSY_MILLISECONDS));
    }
  }
}
