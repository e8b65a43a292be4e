// Shows each method's verdict on a claim, with its probabilities and the span that decides.

/** @import {Language, Probabilities, Span} from "./api.js" */
import { call, offsetUnit } from "./api.js";
import { columns, element, find, hint, measurements, percent, plain } from "./view.js";

/** How much of the text is shown beside the evidence. */
const CONTEXT = 80;

const results = find("verdicts", HTMLDivElement);

/** @param {Language} language */
export function setLanguage(language) {
  results.replaceChildren();
  find("entail", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    const text = find("text", HTMLTextAreaElement).value;
    const hypothesis = find("claim", HTMLInputElement).value;
    const request = { text, hypothesis, language: language.name, offsetUnit, explain: true };
    const ask = async (/** @type {string} */ method) => {
      const verdict = await call("entail", { ...request, method });
      const label = plain(verdict.label);
      const why = [
        element("summary", {}, "Why"),
        hint(verdict.reason),
        measurements(verdict.features),
      ];
      return [
        element("p", { className: `verdict ${label}` }, label),
        ...chart(verdict.probabilities),
        element("blockquote", { className: label }, ...marked(text, verdict.evidenceParts)),
        verdict.features.length ? element("details", {}, ...why) : "",
      ];
    };
    results.replaceChildren(...columns(language.entailmentMethods, ask));
  };
}

/** @param {Probabilities} probabilities */
function chart(probabilities) {
  const bar = element("div", { className: "bar" });
  const legend = element("dl", { className: "legend" });
  for (const [label, share] of Object.entries(probabilities)) {
    bar.appendChild(element("span", { className: label })).style.flexGrow = String(share);
    legend.append(element("dt", { className: label }, label), element("dd", {}, percent(share)));
  }
  return [bar, legend];
}

/**
 * @param {string} text
 * @param {Span[]} parts
 */
function marked(text, parts) {
  const gap = (/** @type {number} */ start, end = text.length) => {
    const letters = [...text.slice(start, end)];
    if (letters.length <= 2 * CONTEXT) return letters.join("");
    const before = start > 0 ? letters.slice(0, CONTEXT) : [];
    const after = end < text.length ? letters.slice(-CONTEXT) : [];
    return [...before, " … ", ...after].join("");
  };
  const pieces = parts.flatMap(({ start, end }, index) => [
    gap(parts[index - 1]?.end ?? 0, start),
    element("mark", {}, text.slice(start, end)),
  ]);
  return [...pieces, gap(parts.at(-1)?.end ?? 0)];
}
