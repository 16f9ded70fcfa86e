// Answering by key, and saying so when a request fails.

const STORED = "trainer-keys";
const useKeys = document.getElementById("use-keys");
const trouble = document.getElementById("trouble");

document.getElementById("keys-choice").hidden = false;
try {
  useKeys.checked = localStorage.getItem(STORED) !== "false";
  useKeys.addEventListener("change", () => localStorage.setItem(STORED, useKeys.checked));
} catch {
  // Where storage is forbidden, the choice lasts for this page.
}

document.addEventListener("keydown", (event) => {
  const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (!plain || !useKeys.checked || !/^[a-z]$/i.test(event.key)) return;
  const button = document.querySelector(`[aria-keyshortcuts="${event.key.toUpperCase()}"]:enabled`);
  if (!button) return;
  event.preventDefault();
  button.click();
});

// Swapped forms are wired up at once, or a quick key would send one as a whole page.
htmx.config.defaultSettleDelay = 0;

document.addEventListener("htmx:afterRequest", (event) => {
  trouble.hidden = Boolean(event.detail.successful);
});
