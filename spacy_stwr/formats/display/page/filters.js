// Which stretches are shown, and in which colours; and the list of the cast.

const filters = one("#filters");
const chosen = new Set(); // The keys of the characters to show. Without any, all are shown.
const isByCharacter = () => filters.elements.colouring.value === "character";

function makeRow({ key, name, names, descriptions, colour }) {
  const title = [...new Set([name, ...names, ...descriptions])].join(", ");
  const label = make("label", { title }, make("input", { type: "checkbox", value: key }));
  label.append(make("span", { className: "name" }, name));
  label.append(make("span", { className: "bar" }), make("span", { className: "share" }));
  label.style.setProperty("--character", colour);
  return make("li", {}, label);
}

// A novel has hundreds of characters, so the rows are kept, and touched only where they change.
function drawCast() {
  const [list, { cast = [], words } = {}] = [one("#cast ol"), documentInSight];
  cast.forEach((character, index) => {
    const row = (character.row ??= makeRow(character));
    const share = percent(character.words / (words || 1));
    const bar = `${Math.round((100 * character.words) / (cast[0].words || 1))}%`;
    if (one(".share", row).textContent !== share) one(".share", row).textContent = share;
    row.style.setProperty("--share", bar);
    one("input", row).checked = chosen.has(character.key);
    if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
  });
  while (list.children.length > cast.length) list.lastChild.remove();
}

// Touch a stretch's elements only where its look has changed: a novel has ten thousand.
function paint(stretch) {
  const [first] = stretch.elements;
  const look = `${stretch.shown} ${colourOf(stretch)}`;
  if (stretch.elements.every((element) => element.look === look)) return;
  for (const element of stretch.elements) {
    element.look = look;
    element.classList.toggle("off", !stretch.shown);
    if (stretch.document.cast.length) element.style.setProperty("--character", colourOf(stretch));
  }
  if (stretch.shown) first.tabIndex = -1;
  else first.removeAttribute("tabindex");
}

function filter() {
  const hidden = new Set(all("[type=checkbox]:not(:checked)", filters).map((box) => box.value));
  const least = one("#score")?.valueAsNumber ?? 0;
  const counts = Object.fromEntries(types.map((type) => [type, 0]));
  for (const stretch of stretches) {
    const passes =
      !hidden.has(stretch.media[0]) &&
      rounded(stretch.score ?? 1) >= least &&
      (!chosen.size || castOf(stretch).some((character) => chosen.has(character.key)));
    counts[stretch.types[0]] += passes;
    stretch.shown = passes && !hidden.has(stretch.types[0]) && stretch.elements.length > 0;
    paint(stretch);
  }
  for (const type of types) one(`#count-${type}`).value = count(counts[type]);
  if (one("#least")) one("#least").value = least.toFixed(2);
  one("#everyone").hidden = !chosen.size;
  document.body.classList.toggle("by-character", isByCharacter());
  announce("filtered");
}

// Undo those filters that hide a stretch.
function unfilter(stretch) {
  const labels = [stretch.types[0], stretch.media[0]];
  for (const box of all("[type=checkbox]", filters)) box.checked ||= labels.includes(box.value);
  if (rounded(stretch.score ?? 1) < one("#score")?.valueAsNumber) one("#score").value = 0;
  if (!castOf(stretch).some(({ key }) => chosen.has(key))) chosen.clear();
  drawCast();
  filter();
}

// After the stretches or a cast have changed.
function refresh() {
  countCasts();
  const keys = new Set(data.documents.flatMap(({ cast }) => cast.map(({ key }) => key)));
  for (const key of chosen) if (!keys.has(key)) chosen.delete(key);
  drawCast();
  filter();
}

when("document", drawCast);
filters.addEventListener("input", filter);
one("#cast ol").addEventListener("input", ({ target }) => {
  if (target.checked) chosen.add(target.value);
  else chosen.delete(target.value);
  filter();
});
one("#everyone").addEventListener("click", () => {
  chosen.clear();
  drawCast();
  filter();
});
