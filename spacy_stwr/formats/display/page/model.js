// The documents, their casts and their stretches, and the elements that show them.

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const main = one("main");
const data = JSON.parse(one("#data").textContent);
const types = Object.keys(data.colours.types);

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Parts of the page tell each other of a change by these events.
const announce = (name) => main.dispatchEvent(new Event(name));
const when = (name, listener) => main.addEventListener(name, listener);

// The index of the last item that passes a test which all earlier items pass too, or -1.
function findLast(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const spell = (label) => label.replaceAll("_", " ");
const count = (number) => number.toLocaleString("en");
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
// A score is filtered as it is shown.
const rounded = (score) => Math.round(100 * score) / 100;

const documentAt = (offset) => data.documents[findLast(data.documents, (d) => d.start <= offset)];
const isSpeech = (stretch) => stretch.level === 1 && stretch.types[0] === "direct";
const castOf = (stretch, layer = "characters") =>
  stretch[layer].map((id) => stretch.document.byId.get(id)).filter(Boolean);
const namesOf = (stretch, layer) =>
  castOf(stretch, layer)
    .map((each) => each.name)
    .join(", ");
const colourOf = (stretch) => castOf(stretch)[0]?.colour ?? data.colours.others;

function readStretch(values) {
  const stretch = {};
  data.columns.forEach((name, index) => (stretch[name] = values[index]));
  stretch.document = documentAt(stretch.start);
  return stretch;
}
let stretches = data.stretches.map(readStretch);
const stretchOf = (element) => element && stretches[element.dataset.s - 1];

// Give each stretch its number and its elements.
function bindStretches() {
  stretches.forEach((stretch, index) => Object.assign(stretch, { index, elements: [] }));
  for (const element of all("[data-s]", main)) {
    const { elements, index } = stretchOf(element);
    if (elements.push(element) === 1) {
      if (element.id !== `s${index + 1}`) element.id = `s${index + 1}`;
    } else if (element.id) {
      element.removeAttribute("id");
      element.removeAttribute("tabindex");
    }
  }
}

// Count each character's words, and put the casts in that order. A colour, once given, stays.
function countCasts() {
  data.documents.forEach((each, number) => {
    each.colours ??= new Map();
    each.words = 0;
    each.byId = new Map(each.cast.map((character) => [character.id, character]));
    for (const member of each.cast)
      Object.assign(member, { words: 0, key: `${number}/${member.id}` });
  });
  for (const stretch of stretches.filter(isSpeech)) {
    stretch.document.words += stretch.words;
    for (const character of castOf(stretch)) character.words += stretch.words;
  }
  for (const { cast, colours } of data.documents) {
    for (const character of cast.sort((a, b) => b.words - a.words)) {
      if (!colours.has(character.id)) colours.set(character.id, data.colours.cast[colours.size]);
      character.colour = colours.get(character.id) ?? data.colours.others;
    }
  }
}
