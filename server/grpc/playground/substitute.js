// Shows a text as words to pick, and each method's substitutes for the picked one.

/** @import {Edit, Language, Span, Substitute} from "./api.js" */
import { call, offsetUnit } from "./api.js";
import { columns, element, find, hint, measurements, plain } from "./view.js";

const LIMIT = 6;

const sentence = find("sentence", HTMLTextAreaElement);
const words = find("words", HTMLDivElement);
const results = find("substitutes", HTMLDivElement);
const undo = find("undo", HTMLButtonElement);

/** @type {string[]} */
const history = [];
/** @type {Language | undefined} */
let language;

/** @param {Language} chosen */
export function setLanguage(chosen) {
  language = chosen;
  showWords();
}

/**
 * Only one word is a tab stop: the one that ends at or after `caret`.
 * @param {number} [caret]
 */
function showWords(caret = 0) {
  const buttons = /** @type {HTMLButtonElement[]} */ ([]);
  const pieces = document.createDocumentFragment();
  // Words are letters and digits with their marks, so "l'amico" is two.
  for (const { 0: piece, 1: word, index } of sentence.value.matchAll(
    /([\p{L}\p{N}][\p{L}\p{N}\p{M}]*)|[^\p{L}\p{N}]+/gu,
  )) {
    if (!word) {
      pieces.append(piece);
      continue;
    }
    const span = { start: index, end: index + word.length };
    const button = element("button", { tabIndex: -1, ariaPressed: "false" }, word);
    button.onclick = () => pick(button, span);
    if (span.end >= caret) buttons.push(button);
    pieces.append(button);
  }
  words.replaceChildren(pieces);
  results.replaceChildren();
  undo.disabled = history.length === 0;
  const stop = buttons[0] ?? words.querySelector("button");
  if (stop) stop.tabIndex = 0;
  return stop;
}

/** @param {HTMLButtonElement} button */
function moveTo(button) {
  for (const other of words.querySelectorAll("button")) other.tabIndex = other === button ? 0 : -1;
  button.focus();
}

/**
 * @param {HTMLButtonElement} button
 * @param {Span} target
 */
function pick(button, target) {
  moveTo(button);
  for (const other of words.children) other.ariaPressed = String(other === button);
  const request = { text: sentence.value, target, language: language?.name, offsetUnit };
  const ask = async (/** @type {string} */ method) => {
    const options = { method, limit: LIMIT, explain: true };
    const { substitutes, phrase } = await call("substitute", { ...request, ...options });
    const list = element("ol", {}, ...substitutes.map(item));
    const whole = phrase && element("button", { className: "quiet" }, `Replace “${phrase.lemma}”`);
    if (whole) whole.onclick = () => pick(button, phrase.span);
    return [substitutes.length ? list : hint("No substitutes."), whole ?? ""];
  };
  results.replaceChildren(...columns(language?.substitutionMethods ?? [], ask));
}

/** @param {Substitute} substitute */
function item({ text, score, edit, gloss, sources, features }) {
  const button = element("button", { className: "substitute", onclick: () => apply(edit) }, text);
  button.style.setProperty("--score", String(score));
  const found = sources.map(({ resource, relation }) =>
    relation.endsWith("UNSPECIFIED") ? resource : `${resource} (${plain(relation)})`,
  );
  const evidence = element(
    "details",
    {},
    element("summary", { ariaLabel: `Evidence for ${text}` }, score.toFixed(2)),
    gloss && element("p", { className: "gloss" }, gloss),
    hint(`From ${found.join(", ")}`),
    measurements(features),
  );
  return element("li", {}, button, evidence);
}

/** @param {Edit} edit */
function apply({ start, end, replacement }) {
  history.push(sentence.value);
  sentence.value = sentence.value.slice(0, start) + replacement + sentence.value.slice(end);
  showWords(start + replacement.length)?.focus();
}

sentence.oninput = () => {
  history.length = 0;
  showWords();
};

undo.onclick = () => {
  sentence.value = history.pop() ?? sentence.value;
  showWords()?.focus();
};

words.addEventListener("keydown", (event) => {
  const buttons = [...words.querySelectorAll("button")];
  const at = buttons.findIndex((button) => button === event.target);
  /** @type {Record<string, number>} */
  const places = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: buttons.length - 1 };
  const next = buttons[places[event.key] ?? -1];
  if (!next) return;
  event.preventDefault();
  moveTo(next);
});
