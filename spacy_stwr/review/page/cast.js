// The dialog in which the cast is edited.

const castEditor = one("#cast-editor");
const members = one("#members");
const memberInHand = () => book.byId.get(members.value);
const byName = (a, b) => a.name.localeCompare(b.name, "de");
const isNamedIn = (stretch, id) => [...stretch.characters, ...stretch.addressees].includes(id);
let pendingCastEdit = null;

// Those without direct speech are listed only on request, or when a search finds them.
function drawMembers(id) {
  const spoken = new Map();
  for (const { characters } of stretches.filter(isSpeech))
    for (const each of characters) spoken.set(each, (spoken.get(each) ?? 0) + 1);
  const typed = one("#find-member").value.trim();
  const showsAll = one("#silent").checked || !spoken.size;
  const listed = typed
    ? searchCast(typed)
    : book.cast.filter((each) => showsAll || spoken.has(each.id) || each.id === id);
  members.replaceChildren(
    ...listed.map(
      (each) => new Option(`${each.name} · ${count(spoken.get(each.id) ?? 0)}`, each.id),
    ),
  );
  members.value = listed.some((each) => each.id === id) ? id : listed[0]?.id;
  const silent = book.cast.filter((each) => !spoken.has(each.id)).length;
  one("#silent + span").textContent = `show those without direct speech (${count(silent)})`;
  one("#cast-undo").disabled = state.undo !== "cast";
  one("#cast-redo").disabled = state.redo !== "cast";
  drawMember();
}

function drawMember() {
  const member = memberInHand();
  one("#member").hidden = !member;
  if (!member) return;
  const others = book.cast.filter((other) => other !== member).sort(byName);
  const listOthers = () => others.map(({ id, name }) => new Option(name, id));
  one("#rename input").defaultValue = member.name;
  for (const form of all("#member form")) form.reset();
  one("#gender").value = member.gender ?? "";
  one("#merge select").replaceChildren(new Option("choose…", ""), ...listOthers());
  one("#other-names").replaceChildren(...others.map(({ name }) => new Option(name)));
  const rows = [...member.names, ...member.descriptions].map((name) => {
    const options = [new Option("move to…"), new Option("a new character", ""), ...listOthers()];
    const [target, move] = [
      make("select", { ariaLabel: `Move ${name} to` }, ...options),
      make("button", { hidden: true }, "Move"),
    ];
    target.addEventListener("change", () => (move.hidden = !target.selectedIndex));
    move.addEventListener("click", () =>
      editCast({ kind: "name", name, id: member.id, to: target.value || null }, `Moved “${name}”.`),
    );
    return make("div", { className: "line" }, make("span", {}, name), target, move);
  });
  one("#names").replaceChildren(...rows);
  drawSplit(member);
  drawHints();
}

// The places from which on the character still has stretches.
function drawSplit({ id }) {
  const starts = stretches.filter((each) => isNamedIn(each, id)).map(({ start }) => start);
  const places = contents.map((link) => [link.textContent, +link.dataset.start]);
  if (current) places.unshift([`the marked ${quoteStretch(current)}`, current.start]);
  const options = places.flatMap(([name, start]) => {
    const left = starts.filter((each) => each >= start).length;
    return left ? [new Option(`${name} (${plural(left)})`, start)] : [];
  });
  const prompt = options.length ? "from…" : "mark a stretch first";
  one("#split select").replaceChildren(new Option(prompt, ""), ...options);
  one("#delete-member span").textContent = `It is named in ${plural(starts.length)}.`;
}

// A warning, if a form's name is someone else's.
function describeTaken(form) {
  const typed = form.elements.name.value.trim();
  const own = form.id === "add-character" ? null : memberInHand();
  const owners = book.cast.filter(
    (each) => each !== own && callsOf(each).map(fold).includes(fold(typed)),
  );
  if (!owners.length) return "";
  const same = owners.find(({ name }) => fold(name) === fold(typed));
  if (same && form.id === "split") return `They go to “${same.name}”, who is in the cast already.`;
  if (same) return `The cast has “${same.name}” already.`;
  return `“${typed}” is also a name of ${owners.map(({ name }) => name).join(" and ")}.`;
}

function drawHints() {
  for (const output of all(".taken", castEditor)) {
    const { name } = output.form.elements;
    output.value = name.value === name.defaultValue ? "" : describeTaken(output.form);
  }
  const other = book.byId.get(one("#merge select").value);
  one("#survivor").hidden = !other;
  one("#survivor [value=other] + span").textContent = other?.name;
  one("#survivor [value=own] + span").textContent = memberInHand()?.name;
}

// After a change, show the character whom it was about.
function showMember(id) {
  if (!searchCast(one("#find-member").value).some((each) => each.id === id))
    one("#find-member").value = "";
  drawMembers(id);
  if (!document.activeElement.matches("dialog :is(input, select):enabled")) members.focus();
}

function editCast(edit, message) {
  const sent = JSON.stringify(edit);
  if (waiting && sent === pendingCastEdit) return;
  pendingCastEdit = sent;
  act(async () => {
    const [known, row] = [book.byId, members.selectedIndex];
    const neighbour = (members.options[row + 1] ?? members.options[row - 1])?.value;
    await send(edit);
    const added = book.cast.find(({ id }) => !known.has(id))?.id;
    one("#add-character").reset();
    showMember([added, edit.into, members.value, neighbour].find((id) => book.byId.has(id)));
    report(message);
  });
}

function travelInCast(kind) {
  act(async () => {
    if (state[kind] !== "cast") return say(`There is no change to the cast to ${kind}.`);
    const changed = await travel(kind);
    showMember(changed.find(({ id }) => book.byId.has(id))?.id ?? members.value);
  });
}

// For each form: its edit, and what to say once that is saved.
const castForms = {
  "add-character": ({ name }) => [{ kind: "add_character", name }, `Added “${name}”.`],
  rename: ({ name }, { id }) => [{ kind: "rename", id, name }, `Renamed to “${name}”.`],
  "add-name": ({ name }, { id }) => [{ kind: "name", to: id, name }, `Added the name “${name}”.`],
  merge: ({ other, survivor }, member) => {
    const pair = [member, book.byId.get(other)];
    const [gone, kept] = survivor === "other" ? pair : pair.reverse();
    return [{ kind: "merge", id: gone.id, into: kept.id }, `“${gone.name}” is now “${kept.name}”.`];
  },
  split: ({ name, start }, member) => [
    { kind: "split", id: member.id, start: +start, name },
    `From there on, “${member.name}” is “${name}”.`,
  ],
  "delete-member": (_, { id, name }) => [{ kind: "delete_character", id }, `Deleted “${name}”.`],
};
for (const [id, toEdit] of Object.entries(castForms)) {
  one(`#${id}`).addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    const [edit, message] = toEdit(Object.fromEntries(new FormData(form)), memberInHand());
    editCast(edit, `${message} ${one(".taken", form) ? describeTaken(form) : ""}`.trim());
  });
}
members.addEventListener("change", drawMember);
castEditor.addEventListener("input", drawHints);
for (const id of ["#find-member", "#silent"])
  one(id).addEventListener("input", () => drawMembers());
one("#gender").addEventListener("change", ({ target }) =>
  editCast({ kind: "gender", id: members.value, gender: target.value || null }),
);
for (const kind of ["undo", "redo"])
  one(`#cast-${kind}`).addEventListener("click", () => travelInCast(kind));
castEditor.addEventListener("keydown", (event) => {
  const { target, key } = event;
  // In a field, Ctrl+Z first takes back what was typed there.
  const isTyped = target.matches("form [type=text]") && target.value !== target.defaultValue;
  if (findTravel(event) && !isTyped) travelInCast(findTravel(event));
  else if (target.id === "find-member" && ["ArrowDown", "Enter"].includes(key)) members.focus();
  else return;
  event.preventDefault();
});

function openCast(id) {
  one("#find-member").value = "";
  drawMembers(id);
  clearReport();
  one(".foot", castEditor).prepend(reportLine);
  castEditor.showModal();
}

one("#edit-cast").addEventListener("click", () => openCast(current?.characters[0]));
castEditor.addEventListener("close", returnReport);
