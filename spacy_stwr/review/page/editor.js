// The editor at the foot of the page, its keys, and the way from one doubtful place to the next.

const editor = one("#editor");
const skipped = new Set();
const order = () => one("[name=order]:checked").value;
let selected = null; // The selected words: their range, and that of their paragraphs.

function readSelection() {
  const parts = [...listSelected()].filter(([paragraph]) => paragraph.dataset.at);
  if (!parts.length) return null;
  const [[first, opening], [last, closing]] = [parts[0], parts.at(-1)];
  const offsetOf = (paragraph, node, index) => {
    const before = new Range();
    before.setStart(paragraph, 0);
    before.setEnd(node, index);
    return +paragraph.dataset.at + lengthOf(before.toString());
  };
  return {
    start: offsetOf(first, opening.startContainer, opening.startOffset),
    end: offsetOf(last, closing.endContainer, closing.endOffset),
    paragraphs: [+first.dataset.at, +last.dataset.at + lengthOf(last.textContent)],
  };
}

function describeSureness() {
  const [layer, score] =
    order() === "span" ? ["span", current.score] : ["characters", current.character_score];
  if (current.manual.includes(layer)) return "set by hand";
  return score === null ? "" : `${percent(rounded(score))} sure`;
}

function drawEditor() {
  const pane = selected ? "selection" : current ? "stretch" : "idle";
  for (const each of all(".pane")) each.hidden = each.id !== pane;
  one("#confirm span").textContent = current ? "Confirm" : "Start";
  one("#sureness").value = current ? describeSureness() : "";
  one("#undo").disabled = !state.undo;
  one("#redo").disabled = !state.redo;
  one("#set-edges").disabled = !current;
  if (selected) {
    const verb = isChecked(...selected.paragraphs) ? "Uncheck" : "Check";
    one("#check-passage span").textContent = `${verb} these paragraphs`;
  }
  if (!current) return;
  for (const button of all("[data-label]")) {
    button.ariaPressed = [current.types[0], current.media[0]].includes(button.dataset.label);
  }
  drawScene();
}

// The next stretch in the text, or the least sure one that is shown and has not been skipped.
function goOn() {
  if (order() === "text") return step(1) || tell("This is the last stretch that is shown.");
  const left = state.doubts[order()].map((index) => stretches[index]).filter((s) => s.shown);
  if (left.every((stretch) => skipped.has(stretch))) skipped.clear();
  const next = left.find((stretch) => !skipped.has(stretch));
  if (next) choose(next);
  else tell("Nothing doubtful is left among the stretches that are shown.");
}

// Send an edit, and go to the changed stretch that best fits its place.
async function sendAndFollow(edit) {
  const changed = (await send(edit)).filter((stretch) => stretch.shown);
  if (!state.place) return;
  const [start, end] = state.place;
  const misfit = (stretch) => Math.abs(stretch.start - start) + Math.abs(stretch.end - end);
  const inside = changed.filter((stretch) => stretch.start < end && start < stretch.end);
  const [best] = inside.sort((a, b) => misfit(a) - misfit(b));
  choose(best ?? null);
  const isOutOfSight = end < offsetAt(topOfText()) || start > offsetAt(bottomOfText());
  if (!best && isOutOfSight) goToOffset(start);
}

const change = (kind, values) =>
  current && sendAndFollow({ kind, index: current.index, ...values });

// In text order, the stretch after the deleted one is the next to look at.
async function remove() {
  if (!current) return;
  const { index } = current;
  await send({ kind: "delete", index });
  const next = stretches.slice(index).find((stretch) => stretch.shown);
  choose((order() === "text" && next) || null);
}

// What each key does, given the words that were selected when it was pressed.
const actions = {
  Enter: async () => {
    if (current && !isInSight(current)) return choose(current); // Nothing is confirmed unseen.
    if (current) await send({ kind: "confirm", index: current.index });
    goOn();
  },
  n: () => (skipped.add(current), goOn()),
  j: keys.j,
  k: keys.k,
  c: () => current && openPicker("characters"),
  a: () => current && openPicker("addressees"),
  e: (words) =>
    words
      ? change("edges", { start: words.start, end: words.end })
      : tell("Select the words first."),
  x: (words) => toggleChecked(...(words?.paragraphs ?? findChapter())),
  Delete: remove,
  Backspace: remove,
  "?": () => one("#help").showModal(),
};
for (const type of types) {
  actions[type[0]] = (words) =>
    words
      ? sendAndFollow({ kind: "add", type, start: words.start, end: words.end })
      : change("type", { type });
}
for (const { value: medium } of all("[name=medium]"))
  actions[medium[0]] = () => change("medium", { medium });

function perform(action) {
  const words = selected;
  act(async () => {
    await action(words);
    if (words) getSelection().removeAllRanges();
  });
}

const undo = () => state.undo && sendAndFollow({ kind: "undo" });
const redo = () => state.redo && sendAndFollow({ kind: "redo" });

function findAction(event) {
  const { key, code, shiftKey, altKey } = event;
  if (event.ctrlKey || event.metaKey)
    return { z: shiftKey ? redo : undo, y: redo }[key.toLowerCase()];
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (direction && shiftKey && !selected)
    return () => change("nudge", { [altKey ? "start" : "end"]: direction });
  if (altKey || (key === "Enter" && event.target.matches("a, button"))) return null;
  // By the key's place, since Shift and the layout change what it writes.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  if (digit) return () => pressDigit(+digit, shiftKey ? "addressees" : "characters");
  return Object.hasOwn(actions, key) && actions[key];
}

filters.elements.colouring.value = "character";
keys.j = keys.k = () => {}; // Here they wait their turn among the edits.
addEventListener("keydown", (event) => {
  const action = !isTyping(event) && findAction(event);
  if (!action) return;
  event.preventDefault();
  if (event.repeat && waiting) return;
  selected = readSelection();
  perform(action);
});
// A press on a button must leave the selection and the focus in the text.
editor.addEventListener(
  "mousedown",
  (event) => event.target.closest("button") && event.preventDefault(),
);
for (const button of all("[data-key]"))
  button.addEventListener("click", () => perform(actions[button.dataset.key]));
one("#undo").addEventListener("click", () => act(undo));
one("#redo").addEventListener("click", () => act(redo));
one("#actions .switch").addEventListener("input", drawEditor);
document.addEventListener("selectionchange", () => {
  const before = selected;
  selected = readSelection();
  if (before || selected) drawEditor();
});
when("chosen", drawEditor);
when("filtered", drawEditor);
when("opened", () => {
  const stretch = stretches.find(({ start }) => start >= state.resume);
  if (state.resume && stretch?.start === state.resume && stretch.shown) choose(stretch);
  else goToOffset(state.resume);
});
