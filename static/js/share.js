// Copies the link of a private table or of a round.

const $ = (id) => document.getElementById(id);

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
