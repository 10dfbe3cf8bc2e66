// Sorting files into recordings. A group is `{ recording, language, transcripts, media, state }`.
// Its `language` is only ever the user's choice, since it overrules what the service makes of the text.

import { send } from "../api.js";
import { cameToNothing } from "./jobs.js";

const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);
const collectionOf = (path) => folderOf(folderOf(path).slice(0, -1));

/** Put files in those groups that are still to be sent, or in new ones. Gives the files that are left out. */
export async function sortInto(groups, files) {
  // Asked twice, since a group may be sent meanwhile.
  const waiting = () => groups.filter(({ state }) => state === "ready");
  const fresh = await notYetIn(waiting(), files);
  const places = await send("POST", "page/drops", { paths: fresh.map(({ path }) => path) });
  const placed = fresh.map((file, position) => ({ ...file, ...places[position], isChosen: !places[position].doubt }));
  // The chosen files come first, and so get the plain names.
  placed.sort((a, b) => b.isChosen - a.isChosen || (a.path < b.path ? -1 : 1));
  const { transcript = [], media = [], side = [], skipped = [] } = Object.groupBy(placed, ({ role }) => role);
  const sides = Map.groupBy(side, ({ path, recording }) => folderOf(path) + recording);
  // Kaldi's serve their whole folder, and yt-dlp's one recording.
  const sidesOf = ({ path, recording }) => ["", recording].flatMap((it) => sides.get(folderOf(path) + it) ?? []);
  const idOf = withTranslationsApart(transcript);
  const open = Map.groupBy(waiting(), ({ recording }) => recording);

  function home({ recording, path }, fits) {
    if (!open.has(recording)) open.set(recording, []);
    let group = open.get(recording).find(fits);
    if (!group) {
      const guesses = { recording, suggested: recording, collection: collectionOf(path) };
      group = { ...guesses, language: "", transcripts: [], media: null, state: "ready" };
      open.get(recording).push(group);
      groups.push(group);
    }
    return group;
  }

  for (const file of transcript) {
    // 1998/whisper/news.json and 1999/whisper/news.json are different speech.
    const isApart = (other) => other.recognizer === file.recognizer && folderOf(other.path) !== folderOf(file.path);
    const fits = (it) => it.collection === collectionOf(file.path) || !it.transcripts.some(isApart);
    const group = home({ ...file, recording: idOf(file) }, fits);
    const taken = group.transcripts.map((it) => it.recognizer);
    const recognizer = file.recognizer && unused(file.recognizer, taken);
    group.transcripts.push({ ...file, recognizer, sides: sidesOf(file) });
  }
  for (const file of media) {
    const isAlone = open.get(file.recording)?.length === 1;
    home(file, (it) => !it.media && (isAlone || file.path.startsWith(it.collection))).media = file;
  }
  for (const early of groups.filter(hasStrandedAudio)) {
    const group = open.get(early.recording)?.find((it) => it.transcripts.length);
    if (!group) continue;
    group.media ??= early.media;
    group.language ||= early.language;
    early.media = null;
    if (!early.transcripts.length) groups.splice(groups.indexOf(early), 1);
  }
  return skipped;
}

/** Gives each file's id. `talk.de.vtt` beside `talk.en.vtt` is not the same words, so each is a recording of its own. */
function withTranslationsApart(files) {
  const tagged = files.filter(({ language, isChosen }) => language && isChosen);
  const byId = Map.groupBy(tagged, ({ recording }) => recording);
  return ({ recording, language }) => {
    const isOneOfSeveral = language && byId.get(recording)?.some((it) => it.language.slice(0, 2) !== language.slice(0, 2));
    return isOneOfSeveral ? `${recording}.${language}` : recording;
  };
}

/** Whether its audio was sent, and is not stored for want of a transcript. */
export const hasStrandedAudio = ({ media, state, indexed, job }) =>
  Boolean(media) && (state === "held" || (state === "failed" && !indexed.length) || cameToNothing(job));

export function unused(name, taken) {
  let candidate = name;
  for (let suffix = 2; taken.includes(candidate); suffix++) candidate = `${name}-${suffix}`;
  return candidate;
}

async function notYetIn(groups, files) {
  const queued = groups.flatMap(({ transcripts, media }) => transcripts.concat(media ?? []));
  const byPath = Map.groupBy(queued, ({ path }) => path);
  const stamp = ({ open }) => open().then(({ size, lastModified }) => `${size} ${lastModified}`);
  const fresh = [];
  for (const file of files) {
    const namesakes = await Promise.all((byPath.get(file.path) ?? []).map(stamp));
    if (!namesakes.length || !namesakes.includes(await stamp(file))) fresh.push(file);
  }
  return fresh;
}
