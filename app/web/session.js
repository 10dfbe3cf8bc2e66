// What this browser may do, where the service asks for a key.

import { refresh } from "./address.js";
import { get, requests, send } from "./api.js";
import { h } from "./dom.js";
import { guarded } from "./parts.js";
import { stop } from "./player.js";

export const session = { can_read: true, can_write: true };

export async function readSession() {
  // If the service is down, each view says so itself.
  Object.assign(session, await get("session").catch(() => ({})));
  document.body.classList.toggle("read-only", !session.can_write);
  document.body.classList.toggle("locked", !session.can_read);
  const button = document.getElementById("session");
  button.hidden = !(session.can_read && (await needsKey()));
  button.onclick = signOut;
}

/** Scripts can't see the cookie, so ask what a browser without one may do. */
async function needsKey() {
  const reply = await fetch("session", { credentials: "omit" }).catch(() => null);
  return Boolean(reply?.ok) && !(await reply.json()).can_read;
}

async function signOut() {
  await send("DELETE", "session");
  stop();
  await readSession();
  refresh();
}

requests.addEventListener("unauthorized", async () => {
  if (!session.can_read) return;
  await readSession();
  if (!session.can_read) refresh();
});

export function signInView() {
  const key = h("input", { type: "password", required: true, autocomplete: "current-password", "data-focus": true });
  const notes = h("div");
  const onsubmit = guarded(notes, async () => {
    await send("POST", "session", { key: key.value.trim() });
    await readSession();
    refresh();
  });
  return h(
    "form.card.sign-in",
    { onsubmit },
    h("h1", session.can_read ? "Your key can only read" : "This archive needs a key"),
    h("p.muted", session.can_read ? "Adding files takes the key that can write." : "Whoever runs it can give you one."),
    h("label", "API key", key),
    notes,
    h("button.primary", "Sign in"),
  );
}
