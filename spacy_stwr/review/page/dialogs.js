// The dialogs: choosing any character, editing the cast, and downloading.

const picker = one("#picker");
const search = one("[type=text]", picker);

function openPicker(layer) {
  picker.dataset.layer = layer;
  one("strong", picker).textContent =
    layer === "characters" ? "Who speaks, thinks or writes?" : "To whom?";
  one("[type=checkbox]", picker).checked = false;
  search.value = "";
  drawPicker();
  picker.showModal();
}

function drawPicker() {
  const [{ layer }, typed] = [picker.dataset, search.value.trim()];
  const has = (name) => name.toLowerCase().includes(typed.toLowerCase());
  const is = ({ name }) => name.toLowerCase() === typed.toLowerCase();
  const choice = (text, note, ids, name) => {
    const button = make("button", {}, text, make("small", {}, note));
    button.addEventListener("click", () => {
      const kept = one("[type=checkbox]", picker).checked ? current[layer] : [];
      picker.close();
      act(() => setPeople(layer, [...kept, ...ids], name));
    });
    return button;
  };
  const found = book.cast.filter((each) =>
    [each.name, ...each.names, ...each.descriptions].some(has),
  );
  const choices = found
    .sort((a, b) => is(b) - is(a))
    .map(({ id, name, names }) =>
      choice(name, names.filter((other) => other !== name).join(", "), [id]),
    );
  if (typed && !found.some(is)) choices.push(choice(typed, "a new character", [], typed));
  one(".choices", picker).replaceChildren(...choices);
}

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

const members = one("#members");

function drawMember() {
  const member = book.byId.get(members.value);
  one("#member").hidden = !member;
  if (!member) return;
  const others = () =>
    book.cast
      .filter((other) => other !== member)
      .sort((a, b) => a.name.localeCompare(b.name, "de"))
      .map(({ id, name }) => new Option(name, id));
  one("#rename input").value = member.name;
  one("#gender").value = member.gender ?? "";
  one("#merge select").replaceChildren(new Option("choose…", ""), ...others());
  const rows = [...member.names, ...member.descriptions].map((name) => {
    const options = [new Option("move to…"), new Option("a new character", ""), ...others()];
    const [target, move] = [
      make("select", { ariaLabel: `Move ${name} to` }, ...options),
      make("button", { hidden: true }, "Move"),
    ];
    target.addEventListener("change", () => (move.hidden = !target.selectedIndex));
    move.addEventListener("click", () =>
      editCast({ kind: "name", name, id: member.id, to: target.value || null }),
    );
    return make("div", { className: "line" }, make("span", {}, name), target, move);
  });
  one("#names").replaceChildren(...rows);
}

function drawMembers(id) {
  members.replaceChildren(...book.cast.map((each) => new Option(each.name, each.id)));
  members.value = book.byId.has(id) ? id : book.cast[0]?.id;
  drawMember();
}

function editCast(edit) {
  act(async () => {
    const known = book.byId;
    await send(edit);
    drawMembers(book.cast.find(({ id }) => !known.has(id))?.id ?? edit.into ?? members.value);
    if (document.activeElement === document.body) members.focus();
  });
}

const castForms = {
  "add-character": ({ name }) => ({ kind: "add_character", name }),
  rename: ({ name }) => ({ kind: "rename", id: members.value, name }),
  "add-name": ({ name }) => ({ kind: "name", to: members.value, name }),
  merge: ({ into }) => ({ kind: "merge", id: members.value, into }),
};
for (const [id, toEdit] of Object.entries(castForms)) {
  one(`#${id}`).addEventListener("submit", (event) => {
    event.preventDefault();
    editCast(toEdit(Object.fromEntries(new FormData(event.target))));
    if (id.startsWith("add")) event.target.reset();
  });
}
members.addEventListener("change", drawMember);
one("#gender").addEventListener("change", ({ target }) =>
  editCast({ kind: "gender", id: members.value, gender: target.value || null }),
);
one("#edit-cast").addEventListener("click", () => {
  drawMembers(current?.characters[0]);
  one("#cast-editor").showModal();
});

async function download({ format, name }) {
  const url = URL.createObjectURL(await (await ask(`/download/${format}`)).blob());
  make("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
  one("#downloads").close();
}

one("#open-downloads").addEventListener("click", () => one("#downloads").showModal());
for (const button of all("[data-format]"))
  button.addEventListener("click", () => act(() => download(button.dataset)));
// The keys go to the text again.
for (const dialog of all("dialog")) dialog.addEventListener("close", leavePanel);
