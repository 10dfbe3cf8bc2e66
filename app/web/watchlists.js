// Watchlists: all of them, one with its hits, and how many hits are unread.

import { go, href, recordingHref, refresh } from "./address.js";
import { get, resource, send } from "./api.js";
import { fill, h } from "./dom.js";
import { clock, count, facts, number, speakerName } from "./format.js";
import { blank, deleting, guarded, marked, outsideLink, percent, table, titled } from "./parts.js";
import { session } from "./session.js";
import { watchlistForm } from "./watchlist-form.js";

const PAGE_HITS = 50;
const QUERIES_NAMED = 12;
const UNREAD_MILLISECONDS = 60_000;
const WAITING_MILLISECONDS = 1500;

const listHref = (values = {}) => href({ view: "watchlists", ...values });

export function watchlistsView({ name, edit, q, also, where, speaker, min_score, forms }) {
  if (!edit || !session.can_write) return name ? titled(name, () => oneList(name)) : titled("Watchlists", allLists);
  if (name) return titled(name, async () => watchlistForm(await get(resource("watchlists", name)), true));
  const begun = { name: q?.replaceAll("/", " ").trim(), queries: [q ?? [], also].flat(), where, speaker, min_score };
  return titled("New watchlist", async () => watchlistForm({ ...begun, forms: forms !== "false" }, false));
}

export function watchButton({ q, also, where, speaker, min_score, forms }) {
  const url = listHref({ edit: "true", q, also, where, speaker, min_score, forms });
  return h("a.button.writes", { href: url, title: "Look for this in each new recording" }, "Watch");
}

export async function showUnread() {
  // If the service is down, the view says so.
  const reply = session.can_read && (await get("watchlists").catch(() => null));
  const unread = (reply?.watchlists ?? []).reduce((sum, it) => sum + it.unread, 0);
  const link = document.querySelector("nav [data-views=watchlists]");
  link.querySelector(".unread")?.remove();
  if (unread) link.append(h("span.badge.good.unread", number(unread), h("span.unseen", " unread")));
}

setInterval(() => document.hidden || showUnread(), UNREAD_MILLISECONDS);

async function allLists() {
  const { watchlists } = await get("watchlists");
  const add = h("a.button.primary.writes", { href: listHref({ edit: "true" }) }, "New watchlist");
  const purpose = "Each recording that arrives is searched for a watchlist's queries.";
  if (!watchlists.length) return blank("No watchlists yet", h("p", purpose), add);
  const rows = watchlists.map(({ name, size, hits, unread }) => [
    h("a", { href: listHref({ name }), dir: "auto" }, name),
    unread ? h("span.badge.good", number(unread)) : "0",
    number(hits),
    number(size),
  ]);
  const tools = h("div.row.toolbar", h("p.muted", purpose), h("span.spacer"), add);
  return [tools, table(["Watchlist", "Unread", "Hits", "Queries"], rows)];
}

async function oneList(name) {
  const url = resource("watchlists", name);
  const page = (before) => get(`${url}/hits`, { reverse: true, limit: PAGE_HITS, before });
  // In this order, so that marking as read never covers a hit that the count left out.
  const first = await page();
  const list = await get(url);
  const [notes, rows] = [h("div"), h("ol.card.watch-hits")];
  let before = null;

  function append({ hits, cursor, has_more }) {
    rows.append(...hits.map((hit) => hitRow(hit, hit.cursor > list.read)));
    [before, more.hidden] = [cursor, !has_more];
  }

  const more = h("button.more", { onclick: guarded(notes, () => page(before).then(append)) }, "Show more");
  append(first);
  const markRead = guarded(notes, () => send("PUT", `${url}/read`, { cursor: first.hits[0].cursor }).then(refresh));
  const remove = deleting(notes, url, `Remove the watchlist “${name}” and its hits?`, () => go(listHref()));
  const tools = h(
    "div.row.toolbar",
    h("h2", facts(count(list.hits, "hit"), list.unread && `${number(list.unread)} unread`)),
    h("span.spacer"),
    first.hits[0]?.cursor > list.read && h("button.primary.writes", { onclick: markRead }, "Mark as read"),
    h("a.button", { href: `${url}/feed` }, "Atom feed"),
    h("a.button.writes", { href: listHref({ name, edit: "true" }) }, "Edit"),
    h("button.writes", { onclick: remove }, "Remove"),
  );
  const nothing = blank("No hits yet", h("p", "They appear here as recordings arrive."));
  const isBehind = list.waiting > 0 || (list.hits > 0 && !first.hits.length);
  return [description(list), tools, notes, isBehind && waiting(url, list), first.hits.length ? [rows, more] : nothing];
}

function description({ queries, terms, where, speaker, min_score, forms }) {
  const all = [...queries, ...terms];
  const named = all.slice(0, QUERIES_NAMED).map((text) => h("span.chip", h("bdi", text)));
  const rest = all.length > QUERIES_NAMED && `and ${number(all.length - QUERIES_NAMED)} more`;
  const filters = facts(
    ...where.map((it) => `Only where ${it}`),
    speaker.length && `Only said by ${speaker.join(", ")}`,
    min_score !== null && `Lowest score ${min_score}`,
    !forms && "No word forms",
  );
  return h("div.row.watch-queries", named, h("span.muted", facts(rest, filters)));
}

/** Says how much is left to search, and shows the view again once nothing is. */
function waiting(url, list) {
  const element = h("p.muted", { role: "status" });
  function show({ waiting }) {
    fill(element, `Searching ${count(waiting, "recording")}…`);
    setTimeout(look, WAITING_MILLISECONDS);
  }
  async function look() {
    const now = element.isConnected && (await get(url).catch(() => null));
    if (now && element.isConnected) (now.waiting ? show : refresh)(now);
  }
  show(list);
  return element;
}

function hitRow(hit, isUnread) {
  const { recording, channel, start, end, near } = hit;
  const source = { href: recordingHref(recording, { channel, t: start, end }), dir: "auto" };
  return h(
    "li",
    h("p.speech", { dir: "auto" }, marked(hit.context, hit.match)),
    near && h("p.small", h("span.time", `Near ${clock(near.start)} `), h("bdi", marked(near.context, near.match))),
    h(
      "div.row.small",
      isUnread && h("span.badge.good", "new"),
      h("a", source, hit.title ?? recording),
      hit.date && h("span.time", hit.date.slice(0, 10)),
      h("span.time", (hit.timing === "word" ? "" : "about ") + clock(start)),
      hit.speaker && h("span.speaker", { dir: "auto" }, speakerName(hit.speaker)),
      !hit.link.includes("?view=recording&") && outsideLink(hit.link, "Open at the source"),
      h("span.badge", h("bdi", hit.query)),
      hit.mark && h("span.badge", `marked ${hit.mark}`),
      h("span.spacer"),
      percent(hit.score),
    ),
  );
}
