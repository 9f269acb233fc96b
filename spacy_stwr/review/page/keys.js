// What each key and each button of the editor does.

function moveEdges({ start, end }, sight) {
  if (!current) return refuse("no stretch is marked.");
  if (sawMark(sight) || overlaps(current, [start, end])) return change("edges", { start, end });
  return refuse("the marked stretch is out of sight, and far from these words.");
}

// These wait their turn, and are given what was in sight when the key was pressed.
const actions = {
  Enter: (sight) => (current ? onMark(confirmAndGoOn)(sight) : goOn()),
  n: () => (skipped.add(current), leaveMark(goOn)),
  j: () => leaveMark(() => step(1)),
  k: () => step(-1),
  e: onWords(moveEdges, () => refuse("select the words first.")),
  x: onWords(
    (words) => toggleChecked(nameParagraphs(words)),
    () => toggleChecked(findChapter()),
  ),
  Delete: onMark(remove),
  Backspace: onMark(remove),
  "<": () => goToText(documentNumber - 1),
  ">": () => goToText(documentNumber + 1),
};
for (const type of types) {
  actions[type[0]] = onWords(
    ({ start, end }) => sendAndFollow({ kind: "add", type, start, end }),
    onMark(() => change("type", { type })),
  );
}
for (const { value: medium } of all("[name=medium]"))
  actions[medium[0]] = onMark(() => change("medium", { medium }));

// A dialog opens at once, so that it gets the keys that follow.
const openers = {
  c: () => openPicker("characters"),
  a: () => openPicker("addressees"),
  v: showOthers,
  "?": () => one("#help").showModal(),
};

function findTravel({ ctrlKey, metaKey, shiftKey, key }) {
  if (ctrlKey || metaKey) return { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
}

function findAction(event) {
  const { key, code, shiftKey, altKey } = event;
  if (event.ctrlKey || event.metaKey) return { undo, redo }[findTravel(event)];
  // Without NumLock, or with Shift, the number pad has arrows and Delete in place of its digits.
  if (code.startsWith("Numpad") && !/^(\d|Enter)$/.test(key)) return null;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (direction && shiftKey && getSelection().isCollapsed)
    return onMark(() => change("nudge", { [altKey ? "start" : "end"]: direction }));
  if (altKey || (key === "Enter" && event.target.matches("a, button"))) return null;
  // By the key's place, since Shift and the layout change what it writes.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  if (digit) return onMark(() => pressDigit(+digit, shiftKey ? "addressees" : "characters"));
  return openers[key] ?? actions[key];
}

const trigger = (action) => (Object.values(openers).includes(action) ? action() : perform(action));

keys.j = keys.k = () => {}; // Here they wait their turn among the edits.
addEventListener("keydown", (event) => {
  const action = !isTyping(event) && findAction(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not run on through the text and edit it.
  const mayRepeat = /^([jknzy]|Arrow.*)$/i.test(event.key) && !waiting;
  if (mayRepeat || !event.repeat) trigger(action);
});
// A press on a button must leave the selection and the focus in the text.
editor.addEventListener(
  "mousedown",
  (event) => event.target.closest("button") && event.preventDefault(),
);
for (const button of all("[data-key]")) {
  const { key } = button.dataset;
  button.addEventListener("click", () => trigger(openers[key] ?? actions[key]));
}
one("#undo").addEventListener("click", () => act(undo));
one("#redo").addEventListener("click", () => act(redo));

// The second half of a double tap is dropped, whatever the first has put under the finger.
const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };
const ACTS_ONCE = ":is(button, nav input):not(#next, #previous, [data-repeats])";
let firstTap = null;

function isSecondTap({ detail, timeStamp, clientX, clientY }) {
  if (!firstTap || !detail) return false; // A key's click has no `detail`.
  const distance = Math.hypot(clientX - firstTap.clientX, clientY - firstTap.clientY);
  const isSoon = detail === 2 || timeStamp - firstTap.timeStamp < DOUBLE_TAP.milliseconds;
  return distance < DOUBLE_TAP.pixels && (isSoon || waiting > 0);
}

function dropSecondTap(event) {
  if (isSecondTap(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "click") {
    firstTap = event.detail && event.target.closest(ACTS_ONCE) ? event : null;
  }
}

for (const name of ["mousedown", "click"]) addEventListener(name, dropSecondTap, true);
addEventListener("keydown", () => (firstTap = null), true);
