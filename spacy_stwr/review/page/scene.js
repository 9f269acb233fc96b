// The characters of the scene, each with a digit. One who stays in the scene keeps theirs.

const SCENE = 3000; // How many characters of text a scene reaches to either side.
const seatBox = one("#people");
const seats = Array(9).fill(null);
let seatedAt = { start: 0, end: 0 };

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

// While a stretch is marked, no digit changes its meaning, even if the stretch's edges move.
function seatScene(stretch) {
  const scene = findScene(stretch).slice(0, seats.length);
  const isSame = stretch.start < seatedAt.end && seatedAt.start < stretch.end;
  const isNear = Math.abs(stretch.start - seatedAt.start) <= 2 * SCENE;
  const stays = (id) => (isSame ? book.byId.has(id) : isNear && scene.includes(id));
  seatedAt = { start: stretch.start, end: stretch.end };
  seats.forEach((id, seat) => stays(id) || (seats[seat] = null));
  for (const id of scene) {
    if (!seats.includes(id) && seats.includes(null)) seats[seats.indexOf(null)] = id;
  }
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
    button.addEventListener("click", () => perform(onMark(() => setPeople(layer, id ? [id] : []))));
    return button;
  };
  const hint = (held) => (digit === null ? "" : ` (${held}${digit})`);
  return make(
    "span",
    { className: "seat", style: `--colour: ${colour}` },
    half(
      "characters",
      `${id ? name : "unknown"}${hint("")}`,
      digit === null ? "" : make("kbd", {}, digit),
      make("span", {}, name),
    ),
    half("addressees", `to ${name}${hint("Shift+")}`, "to"),
  );
}

// The seats that are scrolled out of their box.
function listCovered() {
  const { top, bottom } = boxOf(seatBox);
  return all(".seat", seatBox).filter((seat) => {
    const middle = (boxOf(seat).top + boxOf(seat).bottom) / 2;
    return middle < top || middle > bottom;
  });
}

const isAtLastSeat = () => seatBox.scrollTop + seatBox.clientHeight >= seatBox.scrollHeight - 4;

function drawMore() {
  one("#more").hidden = true; // Without the button, all may fit.
  one("#more").hidden = !listCovered().length;
  labelMore();
}

function labelMore() {
  one("#more").textContent = `+${listCovered().length}\n${isAtLastSeat() ? "▴" : "▾"}`;
}

function drawScene() {
  seatScene(current);
  const { scrollTop } = seatBox;
  // Someone who is chosen when all digits are taken goes without one.
  const standing = new Set([...current.characters, ...current.addressees]);
  for (const id of seats) standing.delete(id);
  seatBox.replaceChildren(
    ...seats.flatMap((id, seat) => (id ? [makeSeat(seat + 1, id)] : [])),
    ...[...standing].map((id) => makeSeat(null, id)),
    makeSeat(0, null),
  );
  drawMore();
  seatBox.scrollTop = scrollTop;
  const pressed = one(".characters[aria-pressed=true]", seatBox)?.parentElement;
  if (listCovered().includes(pressed))
    seatBox.scrollBy(0, boxOf(pressed).bottom - boxOf(seatBox).bottom);
}

function pressDigit(digit, layer) {
  const id = seats[digit - 1];
  return (id || !digit) && setPeople(layer, id ? [id] : []);
}

seatBox.addEventListener("scroll", labelMore);
addEventListener("resize", drawMore);
one("#more").addEventListener("click", () => {
  seatBox.scrollTop = isAtLastSeat() ? 0 : seatBox.scrollTop + seatBox.clientHeight + 4;
});
