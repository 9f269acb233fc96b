// Going from one text of a file to another. The settings go along.

const textList = one("#documents");
const SETTINGS = "spacy-stwr review settings";

function goToText(number) {
  if (number < 1) return say("This is the first text.");
  if (number > texts.length) return say("This is the last text.");
  const other = new URLSearchParams(parameters);
  other.set("document", number);
  dropTypedAhead();
  setTimeout(() => (location.href = `?${other}`)); // By then, no action is waiting.
}

function offerNextText() {
  const next = () => act(() => goToText(documentNumber + 1));
  return documentNumber < texts.length ? [offer("Next text", next, ">")] : [];
}

function drawTexts(share) {
  if (!textList) return;
  texts[documentNumber - 1].checked = share;
  const isDone = ({ checked }) => checked > 0.995;
  texts.forEach((text, index) => {
    const progress = isDone(text) ? "✓" : percent(text.checked);
    const label = `${index + 1}. ${progress} · ${text.title}${text.opening && `: ${text.opening}`}`;
    const option = textList.options[index];
    if (option.textContent !== label) option.textContent = label;
  });
  one("#texts-done").value =
    `${count(texts.filter(isDone).length)} of ${count(texts.length)} texts checked`;
}

function* listSettings() {
  for (const input of all("#filters input, [data-remember]")) {
    if (input.type === "range") yield [input, input.name, "value"];
    else yield [input, `${input.name} ${input.value}`, "checked"];
  }
}

function keepSettings() {
  const entries = [...listSettings()].map(([input, name, key]) => [name, input[key]]);
  sessionStorage.setItem(SETTINGS, JSON.stringify(Object.fromEntries(entries)));
}

function restoreSettings() {
  let kept;
  try {
    kept = JSON.parse(sessionStorage.getItem(SETTINGS));
  } catch {
    return; // The user lets no page store anything.
  }
  for (const [input, name, key] of listSettings()) input[key] = kept?.[name] ?? input[key];
  addEventListener("pagehide", keepSettings);
}

if (textList) {
  one(".book").textContent = texts[documentNumber - 1].title;
  restoreSettings();
  textList.addEventListener("change", () => {
    const number = +textList.value;
    act(() => goToText(number));
  });
}
