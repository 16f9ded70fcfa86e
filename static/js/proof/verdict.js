// Shows a verdict by choosing among the translated lines of proof.html.

const proof = document.getElementById("proof");
const warning = document.getElementById("proof-warning");
const badge = proof.querySelector(".tool");
const ANY_ROUND = "00000000-0000-0000-0000-000000000000";

export const recordAddress = (id) => proof.dataset.record.replace(ANY_ROUND, id);

function fill(root, { state, lines, values, id, number }) {
  const shown = [state, ...lines, id && "round"];
  for (const line of root.querySelectorAll("[data-line]")) {
    line.hidden = !shown.includes(line.dataset.line);
    if (line.dataset.line === "round" && id) line.href = proof.dataset.page.replace(ANY_ROUND, id);
  }
  for (const slot of root.querySelectorAll("[data-value]")) {
    slot.textContent = { number, ...values }[slot.dataset.value] ?? "";
  }
}

export function showVerdict(verdict) {
  if (!verdict) return;
  proof.dataset.proof = verdict.state;
  proof.dataset.proofOf = verdict.id ?? "";
  fill(badge, verdict);
  fill(document.getElementById("proof-sheet"), verdict);
}

export function showWarning(verdict) {
  if (verdict) fill(warning, verdict);
  warning.hidden = !verdict;
}

export function onDismiss(handler) {
  warning.querySelector("button").addEventListener("click", () => {
    handler();
    badge.focus();
  });
}
