// Sends the table's forms through htmx, in order, with the values that they had when pressed.

import { parse } from "../felt/morph.js";
import { noteSeed } from "../proof/witness.js";
import { $, words } from "./page.js";
import { prepareSeed } from "./wager.js";

const REFUSAL_SHOWN = 12_000;
const wire = $("wire");
const pending = [];
let waiting = [];
let showFrame, refusalTimer;

export function onAnswer(handler) {
  showFrame = handler;
}

export const whenAnswered = () =>
  new Promise((resolve) => (pending.length ? waiting.push(resolve) : resolve()));

function refuse(text, code = "") {
  $("refusal").textContent = text;
  $("refusal").dataset.refusal = code;
  clearTimeout(refusalTimer);
  if (text) refusalTimer = setTimeout(refuse, REFUSAL_SHOWN, "");
}

function send(form, button) {
  const values = Object.fromEntries(new FormData(form));
  if (button?.name) values[button.name] = button.value;
  // A second press during lag asks for the same thing, so it is not sent.
  const key = JSON.stringify({ ...values, seed: "", csrfmiddlewaretoken: "" });
  if (pending.some((request) => request.key === key)) return;
  pending.push({ key, values });
  if (values.intent === "bet") {
    noteSeed(values.round, values.seed, "sent");
    prepareSeed(true);
  }
  refuse("");
  $("dock").setAttribute("aria-busy", "true");
  // Failures are handled below, with the answers.
  htmx.ajax("POST", form.getAttribute("action"), { source: wire, values }).catch(() => {});
}

document.addEventListener("submit", (event) => {
  if (!event.target.closest(".room") || !window.htmx) return;
  event.preventDefault();
  send(event.target, event.submitter);
  if (event.target.popover) event.target.hidePopover();
});

wire.addEventListener("htmx:configRequest", ({ detail }) => {
  // Becoming a guest, or signing in from another tab, rotates the token.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  if (token) detail.parameters.csrfmiddlewaretoken = token;
});

wire.addEventListener("htmx:beforeSwap", (event) => event.preventDefault());

wire.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  const { values } = pending.shift();
  const answer = parse(xhr.responseText);
  const frame = answer.getElementById("frame");
  const refusal = answer.getElementById("refusal");
  if (values.intent === "bet" && frame && !refusal.dataset.refusal) {
    noteSeed(values.round, values.seed, "accepted", Number(frame.dataset.at));
  }
  if (!pending.length) {
    $("dock").removeAttribute("aria-busy");
    for (const resolve of waiting) resolve();
    waiting = [];
  }
  if (!refusal) refuse(xhr.status ? words.failed : words.unsent, "failed");
  else if (refusal.textContent) refuse(refusal.textContent, refusal.dataset.refusal);
  if (frame) showFrame(frame);
});
