// What the table's modules share.

export const $ = (id) => document.getElementById(id);

/** Translated words and other values from the template. */
export const words = $("dock").dataset;

export const mySeat = () => Number($("controls").dataset.seat);

/** A choice that this browser remembers, where it is allowed to. */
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

for (const id of ["show-talk", "use-keys"]) {
  const choice = preference(id, true);
  $(id).checked = choice.get();
  $(id).addEventListener("change", () => choice.set($(id).checked));
}
