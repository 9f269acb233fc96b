// The questions about the cast, with which a new review opens.

const questionDialog = one("#questions");
const ROUND = 15;
let question = null;
let round = []; // The questions that were answered or skipped since the dialog was opened.
const skippedQuestions = new Set();

function wordQuestion({ kind, id, candidates }) {
  const [name, other] = [id, candidates[0]].map((each) => `“${book.byId.get(each)?.name}”`);
  if (kind === "narrator") return ["Who is the narrator?", "None of these"];
  if (kind === "person") return [`Is ${name} a person?`, "Yes, a separate person"];
  const whom = candidates.length > 1 ? "one of these" : other;
  return [`Is ${name} the same person as ${whom}?`, "No, a different person"];
}

function drawQuestion() {
  const [words, distinct] = wordQuestion(question);
  one("strong", questionDialog).textContent = words;
  one("#stake").textContent =
    `Question ${round.length + 1} of at most ${ROUND} · affects ${count(question.words)} words`;
  one("#passages").replaceChildren(
    ...question.passages.map(({ start, parts }) =>
      make(
        "blockquote",
        {},
        ...parts.map((part, index) => (index % 2 ? make("mark", {}, part) : part)),
        make("small", {}, lastFrom(contents, start)?.textContent ?? ""),
      ),
    ),
  );
  const { id, merges, candidates } = question;
  const { name } = book.byId.get(id);
  const choice = (key, text, note, edit, message) => {
    const button = offer(text, () => answerQuestion(edit, message), key);
    button.append(make("small", { lang: "de" }, note));
    button.dataset.answer = key;
    return button;
  };
  const same = merges.map((edit, index) => {
    const [other, gone, kept] = [candidates[index], edit.id, edit.into].map((each) =>
      book.byId.get(each),
    );
    const calls = [...new Set(callsOf(other))].slice(1).join(", ");
    const text = `${question.kind === "person" ? "Yes, the same as " : ""}${other.name}`;
    return choice(`${index + 1}`, text, calls, edit, `“${gone.name}” is now “${kept.name}”.`);
  });
  one(".choices", questionDialog).replaceChildren(
    ...same,
    choice("0", distinct, "", { kind: "keep_character", id }, `“${name}” stays.`),
    choice("Delete", "Not a person", "", { kind: "delete_character", id }, `Deleted “${name}”.`),
  );
  one("#question-undo").disabled = !round.length;
  one("#passages").scrollTop = 0;
}

async function loadQuestion() {
  const body = JSON.stringify({ skipped: [...skippedQuestions] });
  question = await (await ask("/question", { method: "POST", body })).json();
}

function showQuestions() {
  drawQuestion();
  one(".foot", questionDialog).prepend(reportLine);
  questionDialog.showModal();
  questionDialog.focus();
}

async function openQuestions() {
  round = [];
  await loadQuestion();
  if (!question && skippedQuestions.size) {
    skippedQuestions.clear();
    await loadQuestion();
  }
  clearReport();
  if (question) showQuestions();
  else say("There is no open question about the cast.");
}

async function nextQuestion(message) {
  await loadQuestion();
  if (question && round.length < ROUND) {
    drawQuestion();
    questionDialog.focus();
    return message ? report(message) : clearReport();
  }
  questionDialog.close();
  const more = question ? [offer("More questions", () => act(openQuestions))] : [];
  const end = question ? "Those were the main questions." : "That was the last question.";
  if (message) report(`${message} ${end}`, ...more);
  else say(end, ...more);
}

// A key that is pressed before the next question is shown cannot be meant for it.
const onQuestion = (action) => waiting || act(action);

function answerQuestion(edit, message) {
  onQuestion(async () => {
    await send(edit);
    round.push({ id: question.id, isAnswered: true });
    await nextQuestion(message);
  });
}

function skipQuestion() {
  skippedQuestions.add(question.id);
  round.push({ id: question.id, isAnswered: false });
  return nextQuestion();
}

async function undoQuestion() {
  if (!round.length) return;
  const { id, isAnswered } = round.at(-1);
  if (isAnswered) await send({ kind: "undo" });
  round.pop();
  skippedQuestions.delete(id);
  await nextQuestion();
  if (isAnswered) say("Undid the last answer.");
}

one("#question-skip").addEventListener("click", () => onQuestion(skipQuestion));
one("#question-undo").addEventListener("click", () => onQuestion(undoQuestion));
one("#question-edit").addEventListener("click", () =>
  onQuestion(() => {
    questionDialog.close();
    openCast(question.id);
  }),
);
one("#open-questions").addEventListener("click", () => act(openQuestions));
questionDialog.addEventListener("keydown", (event) => {
  const { key, code, ctrlKey, metaKey, altKey } = event;
  if (code.startsWith("Numpad") && !/^\d$/.test(key)) return;
  const plain = /^Digit(\d)$/.exec(code)?.[1] ?? key.replace("Backspace", "Delete");
  const name = ctrlKey || metaKey || altKey ? findTravel(event) : plain;
  const button = all("[data-answer]", questionDialog).find((b) => b.dataset.answer === name);
  if (!button) return;
  event.preventDefault();
  if (!event.repeat) button.click();
});
questionDialog.addEventListener("close", returnReport);
when("opened", () => {
  question = state.question;
  if (question) showQuestions();
});
