// What sending a group would overwrite. The service replaces an output, a language or media without asking.

import { get } from "../api.js";

/** The question to ask first, if any. `stored` is the summary of the recording with this id, if there is one. */
export async function questionBefore({ id, language, transcripts, media }, stored) {
  if (!id) {
    const { total } = await get("page/recordings", { limit: 0 });
    const names = transcripts.map(({ recognizer }) => recognizer).join(", ");
    const losses = [`any output of ${names}`, language && "the language", media && "the media"].filter(Boolean);
    return total > 0 && `If the files name stored recordings, this would replace ${losses.join(" and ")} there.`;
  }
  if (!stored) return false;
  const sent = (await Promise.all(transcripts.map(recognizersIn))).flat();
  const losses = [
    ...stored.recognizers.filter((name) => sent.includes(name)).map((name) => `its output of ${name}`),
    sent.length > 0 && language && language !== stored.language && `its language, ${stored.language}`,
    media && stored.media && `its ${stored.media.split("/")[0]}`,
  ].filter(Boolean);
  return losses.length > 0 && `“${id}” is already stored. This would replace ${losses.join(" and ")}.`;
}

/** saidwhen's own JSON may name its recognizers, whatever the card says. */
async function recognizersIn({ path, open, recognizer }) {
  const stream = (await open()).stream();
  const body = new Response(path.endsWith(".gz") ? stream.pipeThrough(new DecompressionStream("gzip")) : stream);
  const named = ({ outputs }) => outputs.map((output) => output.recognizer || recognizer);
  return body
    .json()
    .then(named)
    .catch(() => [recognizer]);
}
