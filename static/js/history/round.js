// A finished round's page.

import { checkRound } from "./proof.js";
import { startReplay } from "./replay.js";

const $ = (id) => document.getElementById(id);
const frames = Array.from(document.querySelectorAll("#replay template"), (each) => each.content);

if (frames.length) startReplay($("replay"), frames);
checkRound($("round-proof"), frames);

$("copy").hidden = false;
$("copy").addEventListener("click", async () => {
  const { done, manual } = $("copy").dataset;
  $("share").select();
  try {
    await navigator.clipboard.writeText($("share").value);
    $("copied").textContent = done;
  } catch {
    $("copied").textContent = manual; // Plain HTTP has no clipboard interface.
  }
});
