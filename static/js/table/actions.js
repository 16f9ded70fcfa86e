// What goes with the posts that htmx sends: the values as they were when pressed, and failures.

import { noteSeed } from "../proof/witness.js";
import { $, words } from "./page.js";
import { prepareSeed } from "./wager.js";

const REFUSAL_SHOWN = 12_000;
const pending = new Map(); // By submit event.
let waiting = [];
let lastFrame, refusalTimer;

export const whenAnswered = () =>
  new Promise((resolve) => (pending.size ? waiting.push(resolve) : resolve()));

function refuse(text, code = "") {
  $("refusal").textContent = text;
  $("refusal").dataset.refusal = code;
}

function onPress(event) {
  const form = event.target;
  if (!form.hasAttribute("hx-post")) return;
  const values = Object.fromEntries(new FormData(form, event.submitter));
  const key = JSON.stringify({ ...values, seed: "", csrfmiddlewaretoken: "" });
  if (form.popover) form.hidePopover();
  if ([...pending.values()].some((request) => request.key === key)) {
    // A second press during lag asks for the same thing, so htmx does not hear of it.
    event.preventDefault();
    return event.stopPropagation();
  }
  pending.set(event, { key, values });
  if (values.intent === "bet") {
    noteSeed(values.round, values.seed, "sent");
    prepareSeed(true);
  }
  refuse("");
  $("dock").setAttribute("aria-busy", "true");
}

document.addEventListener("submit", onPress, { capture: true });

// htmx reads a queued form when its turn comes, by when the form may name another decision.
htmx.on("htmx:configRequest", ({ detail }) => {
  detail.parameters = { ...pending.get(detail.triggeringEvent).values };
  // Becoming a guest, or signing in from another tab, rotates the token.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  if (token) detail.parameters.csrfmiddlewaretoken = token;
});

const fromTheRoom = (xhr) => xhr.responseText.includes('<p id="refusal"');

// The room's refusals are shown whatever their status, and a proxy's own pages never.
htmx.on("htmx:beforeSwap", ({ detail }) => (detail.shouldSwap = fromTheRoom(detail.xhr)));

htmx.on("frames:after", ({ detail }) => (lastFrame = detail.frame));

htmx.on("htmx:afterRequest", ({ detail: { xhr, requestConfig } }) => {
  const { values } = pending.get(requestConfig.triggeringEvent);
  pending.delete(requestConfig.triggeringEvent);
  if (!fromTheRoom(xhr)) refuse(xhr.status ? words.failed : words.unsent, "failed");
  else if (values.intent === "bet" && lastFrame && !xhr.getResponseHeader("X-Refusal")) {
    noteSeed(values.round, values.seed, "accepted", Number(lastFrame.at));
  }
  clearTimeout(refusalTimer);
  refusalTimer = setTimeout(refuse, REFUSAL_SHOWN, "");
  if (pending.size) return;
  $("dock").removeAttribute("aria-busy");
  for (const resolve of waiting) resolve();
  waiting = [];
});
