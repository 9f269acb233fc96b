// The strip at the top: a lane for each type, or for each of the main characters.

const strip = one("#strip");
const countBars = () => Math.max(Math.floor(strip.clientWidth / 3), 1);
let lanes = [];

function findLanes() {
  const cast = documentInSight?.cast ?? [];
  const picked = chosen.size ? cast.filter(({ key }) => chosen.has(key)) : cast;
  const shown = stretches.filter((stretch) => stretch.shown);
  const lane = (name, colour, test) => ({ name, colour, stretches: shown.filter(test) });
  if (!isByCharacter() || !picked.length) {
    return types.map((type) =>
      lane(spell(type), data.colours.types[type], (s) => s.types[0] === type),
    );
  }
  const isOf = (id) => (s) => s.document === documentInSight && s.characters.includes(id);
  return picked.slice(0, types.length).map(({ id, name, colour }) => lane(name, colour, isOf(id)));
}

// For each of `bars` equal parts of the text, the share that these stretches cover.
function coverage(covering, bars) {
  const shares = new Float64Array(bars);
  let reached = 0;
  for (const stretch of covering) {
    if (stretch.end <= reached) continue;
    const from = (Math.max(stretch.start, reached) * bars) / data.length;
    const to = (stretch.end * bars) / data.length;
    for (let part = Math.floor(from); part < to; part++) {
      shares[part] += Math.min(to, part + 1) - Math.max(from, part);
    }
    reached = stretch.end;
  }
  return shares;
}

function drawStrip() {
  lanes = findLanes();
  one("#lanes").replaceChildren(...lanes.map(({ name }) => make("span", {}, name)));
  const canvas = one("canvas");
  const width = (canvas.width = Math.round(strip.clientWidth * devicePixelRatio));
  const height = (canvas.height = Math.round(strip.clientHeight * devicePixelRatio));
  const pen = canvas.getContext("2d");
  const [lane, hair] = [Math.floor(height / lanes.length), Math.ceil(devicePixelRatio)];
  const bars = countBars();
  pen.fillStyle = getComputedStyle(canvas).color;
  for (const link of contents.length < bars / 2 ? contents : []) {
    pen.fillRect(Math.round((link.dataset.start / data.length) * width), 0, hair, height);
  }
  lanes.forEach((_, row) => pen.fillRect(0, (row + 1) * lane - hair, width, hair));
  lanes.forEach(({ colour, stretches: covering }, row) => {
    pen.fillStyle = colour;
    coverage(covering, bars).forEach((share, part) => {
      // The square root keeps the rarer types in sight beside direct speech.
      const bar = Math.round(Math.sqrt(share) * (lane - 2 * hair));
      const [left, right] = [part, part + 1].map((edge) => Math.round((edge * width) / bars));
      pen.fillRect(left, (row + 1) * lane - bar, right - left, bar);
    });
  });
}

function offsetInStrip(event) {
  const box = boxOf(strip);
  return ((event.clientX - box.left) / box.width) * data.length;
}

// A bar stands for more text than the window holds, so a click goes to the bar's longest stretch.
// One beside a bar goes to the nearest stretch of the lane, if that is within two bars.
function followStrip(event) {
  const [box, offset, size] = [boxOf(strip), offsetInStrip(event), data.length / countBars()];
  const row = Math.floor(((event.clientY - box.top) / box.height) * lanes.length);
  const from = Math.floor(offset / size) * size;
  const overlap = (stretch) => Math.min(stretch.end, from + size) - Math.max(stretch.start, from);
  const near = (lanes[row]?.stretches ?? []).filter((stretch) => overlap(stretch) > -2 * size);
  const [best] = near.sort((a, b) => overlap(b) - overlap(a));
  addHistoryEntry();
  choose(best ?? null);
  if (!best) goToOffset(offset);
}

strip.addEventListener("click", followStrip);
strip.addEventListener("pointermove", (event) => {
  strip.title = lastFrom(contents, offsetInStrip(event))?.textContent ?? "";
});
when("filtered", drawStrip);
when("document", drawStrip);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawStrip);
new ResizeObserver(drawStrip).observe(strip);
