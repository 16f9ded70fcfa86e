// Playing by keyboard.

import { $ } from "./page.js";

document.addEventListener("keydown", (event) => {
  const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  const typing = event.target.matches("input:not([type=checkbox])");
  if (!plain || typing || !$("use-keys").checked || !/^[a-z]$/i.test(event.key)) return;
  const key = event.key.toUpperCase();
  const button = $("controls").querySelector(`[aria-keyshortcuts="${key}"]:enabled`);
  if (!button) return;
  event.preventDefault();
  button.click();
});

/**
 * If a frame took the focused control away, the focus waits on the prompt, one Tab before the
 * next controls. It never moves to another button, where a second Enter would be another move.
 */
export function keepFocus(focused) {
  if (focused && (!focused.isConnected || focused.disabled)) {
    $("prompt").focus({ preventScroll: true });
  }
}
