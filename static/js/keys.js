// Pressing a button by the key that it shows, at a table and in the trainer.

document.addEventListener("keydown", (event) => {
  const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  const typing = event.target.matches("input:not([type=checkbox])");
  if (!plain || typing || !document.getElementById("use-keys").checked || !/^[a-z]$/i.test(event.key)) return;
  const button = document.querySelector(`[aria-keyshortcuts="${event.key.toUpperCase()}"]:enabled`);
  if (!button) return;
  event.preventDefault();
  button.click();
});
