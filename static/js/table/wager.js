// Building a stake from chips, and the seed that goes with it.

import { $ } from "./page.js";
import { playChip } from "./sounds.js";

const CHIP = 100;
const touched = new WeakSet();

export function prepareSeed(afresh = false) {
  const input = $("seed");
  if (!input || (input.value && !afresh)) return;
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  input.value = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function addChip(stake, value) {
  // The first chip replaces the stake that the table suggested; later ones add to it.
  const typed = stake.value.trim().replace(/[.,]\d{0,2}$/, "").replace(/[.,\s]/g, "");
  const sofar = touched.has(stake) && /^\d+$/.test(typed) ? Number(typed) : 0;
  const balance = document.querySelector("[data-balance]").dataset.balance;
  const most = Math.floor(Math.min(stake.dataset.most, balance) / CHIP);
  stake.value = Math.min(sofar + value, most);
  playChip();
}

$("dock").addEventListener("input", ({ target }) => touched.add(target));

$("dock").addEventListener("focusin", ({ target }) => {
  if (target.id === "stake" && !touched.has(target)) target.select();
});

$("dock").addEventListener("click", ({ target }) => {
  const button = target.closest("#tray button, #repeat");
  if (!button) return;
  const stake = $("stake");
  if (button.id === "repeat") {
    stake.value = button.value;
    stake.form.requestSubmit($("bet"));
  } else if (button.id === "clear") stake.value = "";
  else addChip(stake, Number(button.value));
  touched.add(stake);
});
