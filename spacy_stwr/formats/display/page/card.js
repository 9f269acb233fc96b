// The card of the stretch under the mouse, or else of the current one.

const card = one("#card");
let current = null; // The stretch that was clicked, linked or stepped to.
let pointed = null;
let putAway = null; // The stretch whose card was tapped away.
let pointerX = 0;
let lit = [];

function light(elements, name) {
  for (const element of elements) element.classList.add(name);
  lit.push([elements, name]);
}

const fieldsOf = (kind) => data.fields.filter((field) => field.kind === kind);
const mentionOf = (key) => all(`[data-m="${key}"]`, main);
const nameTypes = (stretch) => spell(stretch.types.join(" or "));
const nameStretch = (stretch) => `${nameTypes(stretch)} ${stretch.media.join(" or ")}`.trim();
const termOf = (name) => spell(data.fields.find((field) => field.name === name)?.term ?? name);

// Each line of the card: a term, its value, and whether that is in the text's language.
function* listFacts(stretch) {
  for (const { name } of fieldsOf("cast")) yield [termOf(name), namesOf(stretch, name), true];
  for (const { name } of fieldsOf("links").reverse()) {
    const words = stretch[name].map((key) =>
      mentionOf(key)
        .map((e) => e.textContent)
        .join(""),
    );
    yield [termOf(name), words.join(name === "speakers" ? ", " : " … "), true];
  }
  for (const { name } of fieldsOf("label"))
    if (name !== "medium") yield [termOf(name), stretch[name]];
  const outer = stretchOf(stretch.elements[0].parentElement.closest("[data-s]"));
  if (stretch.level > 1 && outer) yield ["inside", `${nameTypes(outer)} (level ${stretch.level})`];
  for (const { name } of fieldsOf("flag")) {
    if (stretch[name])
      yield name === "nonfactual"
        ? ["non-factual", "denied, wished or planned"]
        : [termOf(name), "yes"];
  }
  for (const { name } of fieldsOf("number")) {
    if (stretch[name] !== null) yield [termOf(name), rounded(stretch[name]).toFixed(2)];
  }
  yield [
    "set by hand",
    stretch.manual.map((n) => (n === "span" ? "edges, type" : termOf(n))).join(", "),
  ];
}

function fillCard(stretch) {
  const list = make("dl");
  for (const [term, value, isText] of listFacts(stretch)) {
    if (value) list.append(make("dt", {}, term), make("dd", isText ? { lang: "de" } : {}, value));
  }
  card.replaceChildren(make("strong", {}, nameStretch(stretch)), list);
  card.className = stretch.types[0];
  card.classList.toggle("hovering", stretch === pointed);
  card.style.cssText = `--character: ${colourOf(stretch)}`;
}

// Below or above the stretch, and if possible its frame. Where it leaves no room, over the strip.
function placeCard(stretch, mentions) {
  const [width, height] = [card.offsetWidth, card.offsetHeight];
  const tops = [[...stretch.elements, ...mentions], stretch.elements].flatMap((elements) => {
    const boxes = elements.map(boxOf);
    const below = Math.max(...boxes.map((box) => box.bottom)) + 10;
    return [below, Math.min(...boxes.map((box) => box.top)) - height - 8];
  });
  const top = tops.find((y) => y >= topOfText() && y + height <= bottomOfText() - 4);
  if (top === undefined) {
    const box = boxOf(one("#map"));
    card.classList.add("flat");
    const place = {
      left: box.left - 2,
      top: box.top - 5,
      width: box.width + 4,
      minHeight: box.height + 10,
    };
    for (const [name, value] of Object.entries(place)) card.style[name] = `${value}px`;
    return;
  }
  const left = stretch === pointed ? pointerX : stretch.elements[0].getClientRects()[0].left;
  const right = document.documentElement.clientWidth - width - 8;
  card.style.left = `${Math.max(Math.min(left, right), 8)}px`;
  card.style.top = `${top}px`;
}

// Mark the current stretch and the one pointed at, and show the card.
function showMarks() {
  for (const [elements, name] of lit) for (const each of elements) each.classList.remove(name);
  one("[aria-describedby=card]", main)?.removeAttribute("aria-describedby");
  lit = [];
  if (current) light(current.elements, "current");
  if (pointed) light(pointed.elements, "pointed");
  const stretch = pointed ?? (current && isInSight(current) ? current : null);
  // An editor says all that the card would of the current stretch.
  card.hidden =
    !stretch || stretch === putAway || (stretch === current && Boolean(one("#editor")));
  if (!stretch) return;
  const mentions = fieldsOf("links").flatMap(({ name, term }) => {
    const elements = stretch[name].flatMap(mentionOf);
    light(elements, term);
    return elements;
  });
  if (card.hidden) return;
  stretch.elements[0].setAttribute("aria-describedby", "card");
  fillCard(stretch);
  placeCard(stretch, mentions);
}

// The innermost shown stretch around an element.
const stretchAround = (element) => stretchOf(element.closest("[data-s]:not(.off)"));

function point(stretch) {
  if (stretch === pointed) return;
  pointed = stretch;
  showMarks();
}

main.addEventListener("pointermove", (event) => {
  if (event.pointerType === "touch") return;
  pointerX = event.clientX;
  point(event.buttons ? null : stretchAround(event.target));
});
card.addEventListener("click", () => {
  putAway = current;
  showMarks();
});
main.addEventListener("pointerleave", () => point(null));
for (const name of ["scroll", "resize"]) {
  addEventListener(name, () => {
    pointed = null;
    showMarks();
  });
}
