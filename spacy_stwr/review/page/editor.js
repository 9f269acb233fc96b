// The editor at the foot of the page, its edits, and the way from one doubtful place to the next.

const editor = one("#editor");
const skipped = new Set();
const order = () => one("[name=order]:checked").value;
let selected = null;
let heldAt = null; // The confirmed stretch at which the page waits, because others have changed.

function describeSureness() {
  const [layer, score] =
    order() === "span" ? ["span", current.score] : ["characters", current.character_score];
  if (current.manual.includes(layer)) return "set by hand";
  return score === null ? "" : `${percent(rounded(score))} sure`;
}

function drawEditor() {
  const pane = selected ? "selection" : current ? "stretch" : "idle";
  for (const each of all(".pane")) each.hidden = each.id !== pane;
  one("#confirm span").textContent = heldAt ? "Go on" : current ? "Confirm" : "Start";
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
  const end = (message) => say(message, ...offerNextText());
  if (order() === "text") return step(1) || end("This is the last stretch that is shown.");
  const left = state.doubts[order()].map((index) => stretches[index]).filter((s) => s.shown);
  if (left.every((stretch) => skipped.has(stretch))) skipped.clear();
  const next = left.find((stretch) => !skipped.has(stretch));
  if (next) choose(next);
  else end("No uncertain stretch is left among those that are shown.");
}

async function confirmAndGoOn() {
  if (heldAt !== current) {
    await send({ kind: "confirm", index: current.index });
    if (othersChanged.size && current) {
      heldAt = current;
      dropTypedAhead();
      return drawEditor();
    }
  }
  heldAt = null;
  clearReport();
  leaveMark(goOn);
}

function liftFilters(stretch) {
  unfilter(stretch);
  report();
  choose(stretch);
}

// Send an edit, and go to the changed stretch that best fits its place.
async function sendAndFollow(edit) {
  const changed = await send(edit);
  if (!state.place) return;
  const [start, end] = state.place;
  const misfit = (stretch) => Math.abs(stretch.start - start) + Math.abs(stretch.end - end);
  const inside = changed.filter((stretch) => stretch.start < end && start < stretch.end);
  const [best] = inside.sort((a, b) => misfit(a) - misfit(b));
  choose(best?.shown ? best : null);
  if (best?.shown) return;
  const [from, to] = rangeInSight();
  if (end < from || start > to) goToOffset(start);
  if (!best) return;
  dropTypedAhead();
  const lift = offer("Show it", () => act(() => liftFilters(best)));
  report(`${quoteStretch(best)} is saved, but the filters hide it.`, lift);
}

const change = (kind, values) => sendAndFollow({ kind, index: current.index, ...values });

// In text order, the stretch after the deleted one is the next to look at.
async function remove() {
  const [{ index, start }, words] = [current, quoteStretch(current)];
  await send({ kind: "delete", index });
  const next = stretches.slice(index).find((stretch) => stretch.shown);
  leaveMark(() => choose((order() === "text" && next) || null), start);
  report(`Deleted ${words}.`);
}

// Undo or redo. A change to the cast has no place in the text to go to, so it is named.
async function travel(kind) {
  if (!state[kind]) return;
  const spellOut = (c) => JSON.stringify([c.name, c.names, c.descriptions, c.gender, c.narrator]);
  const before = book.cast;
  await sendAndFollow({ kind });
  const lacking = (cast, other) => {
    const known = new Set(other.map(spellOut));
    return cast.filter((each) => !known.has(spellOut(each)));
  };
  const changed = [...lacking(book.cast, before), ...lacking(before, book.cast)];
  const names = [...new Set(changed.map(({ name }) => `“${name}”`))].join(" and ");
  if (names) report(`${kind === "undo" ? "Undid" : "Redid"} the change to ${names}.`);
  return changed;
}

const undo = () => travel("undo");
const redo = () => travel("redo");

filters.elements.colouring.value = "character";
// A row of buttons that is wider than the window shows that it goes on.
for (const row of all(".pane .row")) {
  const draw = () =>
    row.classList.toggle("goes-on", boxOf(row.lastElementChild).right > boxOf(row).right + 4);
  row.addEventListener("scroll", draw);
  new ResizeObserver(draw).observe(row);
}
one("#actions .switch").addEventListener("input", drawEditor);
document.addEventListener("selectionchange", () => {
  const before = selected;
  selected = readSelection();
  if (before || selected) drawEditor();
});
when("chosen", () => {
  if (heldAt !== current) heldAt = null;
  drawEditor();
});
when("filtered", () => {
  heldAt = null;
  drawEditor();
});
when("opened", () => {
  const stretch = stretches.find(({ start }) => start >= state.resume);
  if (state.resume && stretch?.start === state.resume && stretch.shown) choose(stretch);
  else goToOffset(state.resume);
});
