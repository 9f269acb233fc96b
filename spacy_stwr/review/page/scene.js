// The characters of the scene, each with a digit. One who stays in the scene keeps theirs.

const SCENE = 3000; // How many characters of text a scene reaches to either side.
const seats = Array(9).fill(null);
let seatedAt = 0;

// The ids of those who speak, are addressed or are named near a stretch, the nearest first.
function findScene(stretch) {
  const distances = new Map();
  const meet = (id, distance) =>
    distances.set(id, Math.min(distance, distances.get(id) ?? Infinity));
  for (const other of stretches) {
    const distance = Math.max(other.start - stretch.end, stretch.start - other.end, 0);
    if (distance > SCENE) continue;
    for (const id of [...other.characters, ...other.addressees])
      meet(id, other === stretch ? -1 : distance);
  }
  const near = blocks.filter(
    ({ dataset }) => dataset.start < stretch.end + SCENE && dataset.end > stretch.start - SCENE,
  );
  const text = near
    .flatMap(paragraphsOf)
    .filter(({ dataset }) => Math.abs(dataset.at - stretch.start) < SCENE)
    .map((paragraph) => paragraph.textContent)
    .join(" ");
  const words = new Set(text.split(/[^\p{L}]+/u));
  for (const { id, names } of book.cast) {
    if (names.some((name) => (name.includes(" ") ? text.includes(name) : words.has(name))))
      meet(id, SCENE);
  }
  for (const { id } of book.cast.slice(0, 2)) meet(id, SCENE - 1);
  for (const id of stretch.characters) meet(id, -2);
  return [...distances.keys()].sort((a, b) => distances.get(a) - distances.get(b));
}

function seatScene(stretch) {
  const scene = findScene(stretch).slice(0, seats.length);
  const isNew = Math.abs(stretch.start - seatedAt) > 2 * SCENE;
  seatedAt = stretch.start;
  seats.forEach((id, seat) => (isNew || !scene.includes(id)) && (seats[seat] = null));
  for (const id of scene) if (!seats.includes(id)) seats[seats.indexOf(null)] = id;
}

function setPeople(layer, ids, name) {
  return change("people", { layer, ids, name });
}

// Two buttons in one: the character speaks, and the character is spoken to.
function makeSeat(digit, id) {
  const { name = "nobody", colour = data.colours.others } = book.byId.get(id) ?? {};
  const half = (layer, title, ...content) => {
    const button = make(
      "button",
      { className: `chip ${layer}`, title, ariaLabel: title },
      ...content,
    );
    button.ariaPressed = id ? current[layer].includes(id) : !current[layer].length;
    button.addEventListener("click", () => act(() => setPeople(layer, id ? [id] : [])));
    return button;
  };
  return make(
    "span",
    { className: "seat", style: `--colour: ${colour}` },
    half(
      "characters",
      `${id ? name : "unknown"} (${digit})`,
      make("kbd", {}, digit),
      make("span", {}, name),
    ),
    half("addressees", `to ${name} (Shift+${digit})`, "to"),
  );
}

function drawScene() {
  seatScene(current);
  const row = one("#people");
  row.replaceChildren(
    ...seats.flatMap((id, seat) => (id ? [makeSeat(seat + 1, id)] : [])),
    makeSeat(0, null),
  );
  const pressed = one(".characters[aria-pressed=true]", row)?.parentElement;
  if (pressed)
    row.scrollBy(
      boxOf(pressed).right - boxOf(row).right,
      boxOf(pressed).bottom - boxOf(row).bottom,
    );
}

function pressDigit(digit, layer) {
  const id = seats[digit - 1];
  return (id || !digit) && setPeople(layer, id ? [id] : []);
}
