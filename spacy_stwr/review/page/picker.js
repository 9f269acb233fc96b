// Choosing any character as the speaker or the addressee, and searching the cast by name.

const picker = one("#picker");
const search = one("[type=text]", picker);
const fold = (name) => name.normalize("NFC").toLowerCase().trim().replace(/\s+/g, " ");
const callsOf = ({ name, names, descriptions }) => [name, ...names, ...descriptions];
const hasName = ({ name, names }, typed) => [name, ...names].map(fold).includes(fold(typed));
let stopsAtOpening = 0;

// Those whom the typed letters fit, the best first. Of equals, the one who speaks more is first.
function searchCast(typed) {
  const letters = fold(typed);
  const is = (name) => fold(name) === letters;
  const begins = (name) => ` ${fold(name)}`.includes(` ${letters}`);
  const tests = [
    ({ name }) => is(name),
    ({ names }) => names.some(is),
    ({ descriptions }) => descriptions.some(is),
    ({ name }) => begins(name),
    (each) => callsOf(each).some(begins),
    (each) => callsOf(each).some((name) => fold(name).includes(letters)),
  ];
  return [...new Set(tests.flatMap((test) => book.cast.filter(test)))];
}

function openPicker(layer) {
  picker.dataset.layer = layer;
  one("strong", picker).textContent =
    layer === "characters" ? "Who speaks, thinks or writes?" : "To whom?";
  one("[type=checkbox]", picker).checked = false;
  search.value = "";
  stopsAtOpening = stops;
  getSelection().removeAllRanges();
  if (current && !isInSight(current)) choose(current);
  picker.showModal();
  drawPicker();
}

function pick(ids, name) {
  const [{ layer }, { checked: isJoining }] = [picker.dataset, one("[type=checkbox]", picker)];
  picker.close();
  if (stops !== stopsAtOpening)
    return tell("Nobody was set, because the page stopped after your previous edit. Choose again.");
  perform(onMark(() => setPeople(layer, [...(isJoining ? current[layer] : []), ...ids], name)));
}

function drawPicker() {
  const typed = search.value.trim();
  const choice = (text, note, ids, name) =>
    make("button", { onclick: () => pick(ids, name) }, text, make("small", {}, note));
  const found = searchCast(typed);
  const choices = found.map(({ id, name, names }) =>
    choice(name, names.filter((other) => other !== name).join(", "), [id]),
  );
  if (typed && !found.some((each) => hasName(each, typed)))
    choices.push(choice(typed, "a new character", [], typed));
  one(".choices", picker).replaceChildren(...choices);
  drawPicked();
}

// The picker may open before the page has gone on to the stretch that it is for.
function drawPicked() {
  if (picker.open) one("#picked").value = current ? wordsOf(current, 90) : "No stretch is marked.";
}

when("chosen", drawPicked);
search.addEventListener("input", drawPicker);
picker.addEventListener("keydown", (event) => {
  const stops = [search, ...all(".choices button", picker)];
  const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (direction) stops[stops.indexOf(event.target) + direction]?.focus();
  else if (event.key === "Enter" && event.target === search)
    search.value.trim() && stops[1].click();
  else return;
  event.preventDefault();
});
