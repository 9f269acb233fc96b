// What the person had in sight when she pressed a key. An edit touches nothing else.

const rangeInSight = () => [offsetAt(topOfText()), offsetAt(bottomOfText())];
const overlaps = (stretch, [from, to]) => stretch.start <= to && from < stretch.end;
const everSeen = new WeakSet();
let isSelectionSpent = false; // An action that still waits its turn has taken the selected words.

// The selected words: their range, and that of their paragraphs.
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

function isSelectionInSight() {
  const boxes = [...listSelected()].map(([, part]) => boxOf(part));
  return boxes.some(({ top, bottom }) => bottom > topOfText() && top < bottomOfText());
}

// Queue an action, and give it the page as it is now.
function perform(action) {
  const words = isSelectionSpent ? null : readSelection();
  const sight = {
    words,
    seesWords: words && isSelectionInSight(),
    mark: current,
    seesMark: current && isInSight(current),
    range: rangeInSight(),
  };
  act(async () => {
    if ((await action(sight)) !== REFUSED && words) getSelection().removeAllRanges();
  });
  if (!words) return;
  isSelectionSpent = true;
  queue = queue.then(() => (isSelectionSpent = false));
}

const REFUSED = Symbol();

function refuse(cause) {
  dropTypedAhead();
  say(`Nothing was changed: ${cause}`);
  return REFUSED;
}

// Keys that were typed ahead may have moved the mark since.
const sawMark = ({ mark, seesMark, range }) =>
  current === mark ? seesMark : overlaps(current, range);

// An action on the marked stretch. If she may have meant something else, it only shows the mark.
const onMark = (action) => (sight) => {
  if (!current) return refuse("no stretch is marked.");
  if (!sight.words && sawMark(sight)) return action();
  getSelection().removeAllRanges();
  choose(current);
  const cause = sight.words ? "words were selected" : "the mark was out of sight";
  return refuse(`${cause}. This is the marked stretch.`);
};

// An action on the selected words, and another for when there are none.
const onWords = (action, otherwise) => (sight) => {
  if (!sight.words) return otherwise(sight);
  if (sight.seesWords) return action(sight.words, sight);
  goToOffset(sight.words.start - 200);
  return refuse("the selected words were out of sight. Here they are.");
};

function noteSeen() {
  const range = rangeInSight();
  for (const each of stretches) if (each.shown && overlaps(each, range)) everSeen.add(each);
  if (current && isInSight(current)) everSeen.add(current);
}

// The first look is after the page has gone to where it opens.
addEventListener("load", () => requestAnimationFrame(noteSeen));
addEventListener("scroll", noteSeen);
