// Copies a private table's link.

import { $ } from "./page.js";

$("copy")?.addEventListener("click", async () => {
  const { done, manual } = $("copy").dataset;
  $("share").select();
  try {
    await navigator.clipboard.writeText($("share").value);
    $("copied").textContent = done;
  } catch {
    // Plain HTTP has no clipboard interface.
    $("copied").textContent = document.execCommand("copy") ? done : manual;
  }
});
