// Show the page: after a reload as it was left, and otherwise at the place that the link names.

const memoryKey = `spacy-stwr ${location.pathname}${location.search}`;
const settings = () => all("#filters input, [data-remember]");
const nameOf = (input) => `${input.name} ${input.type === "range" ? "" : input.value}`;
const stateOf = (input) => (input.type === "range" ? "value" : "checked");

function remember() {
  keepPlace();
  const memory = {
    places: placesLeft,
    chosen: [...chosen],
    settings: Object.fromEntries(settings().map((input) => [nameOf(input), input[stateOf(input)]])),
  };
  sessionStorage.setItem(memoryKey, JSON.stringify(memory));
}

function recall() {
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") return null;
  try {
    return JSON.parse(sessionStorage.getItem(memoryKey));
  } catch {
    return null; // The user lets no page store anything.
  }
}

const memory = recall();
for (const input of memory ? settings() : []) {
  input[stateOf(input)] = memory.settings[nameOf(input)] ?? input[stateOf(input)];
}
for (const key of memory?.chosen ?? []) chosen.add(key);
Object.assign(placesLeft, memory?.places);
history.scrollRestoration = "manual";
bindStretches();
refresh();
// A drop-down in the panel's header says which page this is. After Back, the browser would show
// the choice by which the reader left.
for (const select of all("aside header select")) {
  const { selectedIndex } = select;
  select.setAttribute("autocomplete", "off");
  addEventListener("pageshow", () => (select.selectedIndex = selectedIndex));
}
// A browser scrolls to a link's target itself while it loads, by the heights that it has guessed.
addEventListener("load", () => {
  followLink();
  if (!location.hash && !(historyEntry in placesLeft)) announce("opened");
});
addEventListener("pagehide", remember);
