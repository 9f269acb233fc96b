"use strict";
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const data = JSON.parse(one("#data").textContent);
const stretches = data.stretches.map(
  ([start, end, types, media, score, level, nonfactual, frame, cue, speaker]) => ({
    start, end, types, media, score, level, nonfactual,
    links: { speaker, cue, frame }, elements: [], shown: true,
  }),
);
const stretchOf = (element) => stretches[element.dataset.s - 1];
for (const element of all("[data-s]")) stretchOf(element).elements.push(element);
const types = all("[name=type]").map((box) => box.value);
const blocks = all(".block");
const contents = all("nav a");
const card = one("#card");
const strip = one("#strip");

// The index of the last item that passes a test which all earlier items pass too, or -1.
function findLast(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
const lastFrom = (elements, offset) =>
  elements[findLast(elements, (element) => +element.dataset.start <= offset)];

// Filters

function filter() {
  const hidden = new Set(all("#filters [type=checkbox]:not(:checked)").map((box) => box.value));
  const least = one("#score")?.valueAsNumber ?? 0;
  const counts = Object.fromEntries(types.map((type) => [type, 0]));
  for (const stretch of stretches) {
    const passes = !hidden.has(stretch.media[0]) && (stretch.score ?? 1) >= least;
    const shown = passes && !hidden.has(stretch.types[0]);
    counts[stretch.types[0]] += passes;
    if (shown === stretch.shown) continue;
    stretch.shown = shown;
    for (const element of stretch.elements) element.classList.toggle("off", !shown);
    if (shown) stretch.elements[0]?.setAttribute("tabindex", 0);
    else stretch.elements[0]?.removeAttribute("tabindex");
  }
  for (const type of types) one(`#count-${type}`).value = counts[type].toLocaleString("en");
  if (one("#least")) one("#least").value = least.toFixed(2);
  point(null);
  drawStrip();
}

// The strip

// For each of `count` equal parts of the text, the share that the type's shown stretches cover.
function coverage(type, count) {
  const shares = new Float64Array(count);
  let reached = 0;
  for (const stretch of stretches) {
    if (!stretch.shown || stretch.types[0] !== type || stretch.end <= reached) continue;
    const from = (Math.max(stretch.start, reached) * count) / data.length;
    const to = (stretch.end * count) / data.length;
    for (let part = Math.floor(from); part < to; part++) {
      shares[part] += Math.min(to, part + 1) - Math.max(from, part);
    }
    reached = stretch.end;
  }
  return shares;
}

function drawStrip() {
  const canvas = one("canvas");
  const width = (canvas.width = Math.round(strip.clientWidth * devicePixelRatio));
  const height = (canvas.height = Math.round(strip.clientHeight * devicePixelRatio));
  const pen = canvas.getContext("2d");
  const [lane, hair] = [Math.floor(height / types.length), Math.ceil(devicePixelRatio)];
  const count = Math.max(Math.floor(strip.clientWidth / 3), 1);
  pen.fillStyle = getComputedStyle(canvas).color;
  for (const link of contents.length < count / 2 ? contents : []) {
    pen.fillRect(Math.round((link.dataset.start / data.length) * width), 0, hair, height);
  }
  types.forEach((_, row) => pen.fillRect(0, (row + 1) * lane - hair, width, hair));
  types.forEach((type, row) => {
    pen.fillStyle = getComputedStyle(one(`#lanes .${type}`)).getPropertyValue("--colour");
    coverage(type, count).forEach((share, part) => {
      // The square root keeps the rarer types in sight beside direct speech.
      const bar = Math.round(Math.sqrt(share) * (lane - 2 * hair));
      const [left, right] = [part, part + 1].map((edge) => Math.round((edge * width) / count));
      pen.fillRect(left, (row + 1) * lane - bar, right - left, bar);
    });
  });
}

// The offset in the text that lies at a height in the window.
function offsetAt(y) {
  const block = blocks[findLast(blocks, (block) => block.getBoundingClientRect().top <= y)];
  if (!block) return 0;
  const box = block.getBoundingClientRect();
  const { start, end } = block.dataset;
  return +start + Math.min((y - box.top) / box.height, 1) * (end - start);
}
const topOfText = () => one("#overview").getBoundingClientRect().bottom;

function showPlace() {
  const [first, last] = [offsetAt(topOfText()), offsetAt(innerHeight)];
  one("#place").style.left = `${(100 * first) / data.length}%`;
  one("#place").style.width = `${(100 * (last - first)) / data.length}%`;
  const [link, before] = [lastFrom(contents, offsetAt(topOfText() + 60)), one("[aria-current]")];
  if (link === before) return;
  before?.removeAttribute("aria-current");
  if (!link) return;
  link.setAttribute("aria-current", "location");
  const list = one("nav ol");
  const top = link.offsetTop - list.scrollTop;
  if (top < 0 || top > list.clientHeight - 30) list.scrollTop += top - list.clientHeight / 2;
}

function offsetInStrip(event) {
  const box = strip.getBoundingClientRect();
  return ((event.clientX - box.left) / box.width) * data.length;
}

function jump(offset) {
  const block = lastFrom(blocks, offset) ?? blocks[0];
  if (!block) return;
  block.style.contentVisibility = "visible"; // Until now its height may have been a guess.
  const box = block.getBoundingClientRect();
  const { start, end } = block.dataset;
  const share = Math.min(Math.max((offset - start) / (end - start), 0), 1);
  scrollBy(0, box.top + share * box.height - one("#overview").offsetHeight);
}

// The card

let pointed = null;
let lit = [];

function light(elements, name) {
  for (const element of elements) element.classList.add(name);
  lit.push([elements, name]);
}

function make(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function fillCard(element) {
  const stretch = stretchOf(element);
  const name = (stretch) => stretch.types.join(" or ").replaceAll("_", " ");
  const list = make("dl", "");
  const add = (term, value, properties) =>
    value && list.append(make("dt", term), make("dd", value, properties));
  for (const [role, numbers] of Object.entries(stretch.links)) {
    const mentions = numbers.map((number) => all(`[data-m="${number}"]`));
    light(mentions.flat(), role);
    const words = mentions.map((pieces) => pieces.map((piece) => piece.textContent).join(""));
    add(role, words.join(role === "speaker" ? ", " : " … "), { lang: "de" });
  }
  const outer = element.parentElement.closest("[data-s]");
  if (stretch.level > 1 && outer) add("inside", `${name(stretchOf(outer))} (level ${stretch.level})`);
  add("non-factual", stretch.nonfactual && "denied, wished or planned");
  add("score", stretch.score?.toFixed(2));
  card.className = stretch.types[0];
  card.replaceChildren(make("strong", `${name(stretch)} ${stretch.media.join(" or ")}`.trim()), list);
  light(stretch.elements, "current");
}

// Below the line at height y, or below the element; above if there is no room.
function placeCard(element, x, y) {
  const lines = [...element.getClientRects()];
  const line = lines.find((box) => box.bottom >= y) ?? lines.at(-1);
  const [width, height] = [card.offsetWidth, card.offsetHeight];
  const top = line.bottom + height + 20 < innerHeight ? line.bottom + 12 : line.top - height - 10;
  const right = document.documentElement.clientWidth - width - 8;
  card.style.left = `${Math.max(Math.min(x ?? line.left, right), 8)}px`;
  card.style.top = `${Math.min(top, innerHeight - height - 8)}px`;
}

// Show the card of the innermost shown stretch around `target`, or none.
function point(target, x, y) {
  const element = target?.closest("[data-s]:not(.off)") ?? null;
  if (element !== pointed) {
    for (const [elements, name] of lit) for (const each of elements) each.classList.remove(name);
    pointed?.removeAttribute("aria-describedby");
    [pointed, lit, card.hidden] = [element, [], !element];
    element?.setAttribute("aria-describedby", "card");
    if (element) fillCard(element);
  }
  if (element) placeCard(element, x, y);
}

const main = one("main");
main.addEventListener("pointermove", (event) => point(event.target, event.clientX, event.clientY));
main.addEventListener("mouseleave", () => point(null));
main.addEventListener("focusin", (event) => event.target !== pointed && point(event.target));
main.addEventListener("focusout", () => point(null));
one("#filters").addEventListener("input", filter);
strip.addEventListener("click", (event) => jump(offsetInStrip(event)));
strip.addEventListener("pointermove", (event) => {
  strip.title = lastFrom(contents, offsetInStrip(event))?.textContent ?? "";
});
addEventListener("keydown", (event) => event.key === "Escape" && point(null));
addEventListener("scroll", () => {
  const box = pointed?.getBoundingClientRect();
  const stays = pointed === document.activeElement && box.bottom > 0 && box.top < innerHeight;
  point(stays ? pointed : null);
  showPlace();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawStrip);
new ResizeObserver(drawStrip).observe(strip);
new ResizeObserver(showPlace).observe(main);
