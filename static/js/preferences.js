// Choices that this browser remembers, where it is allowed to.

export function preference(name, initial) {
  let value = initial;
  try {
    value = JSON.parse(localStorage.getItem(name)) ?? initial;
  } catch {}
  return {
    get: () => value,
    set(chosen) {
      value = chosen;
      try {
        localStorage.setItem(name, JSON.stringify(chosen));
      } catch {}
    },
  };
}

export function rememberCheckbox(box, name = box.id) {
  const choice = preference(name, true);
  box.checked = choice.get();
  box.addEventListener("change", () => choice.set(box.checked));
}
