// Builds the page's elements. Strings only ever become text nodes, so markup in them stays text.

/** @import {Feature} from "./api.js" */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} text */
export const hint = (text) => element("p", { className: "hint" }, text);

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;

/**
 * "LABEL_ENTAILMENT" gives "entailment".
 * @param {string} name
 */
export const plain = (name) => name.replace(/^[A-Z]+_/, "").toLowerCase();

/**
 * A box that shows a reply, or why there is none. A late reply fills a box that has left the page.
 * @param {Promise<(Node | string)[]>} content
 */
export function awaiting(content) {
  const box = element("div", { ariaBusy: "true" });
  void content
    .catch((error) => [element("p", { className: "error", role: "alert" }, error.message)])
    .then((children) => {
      box.replaceChildren(...children);
      box.ariaBusy = "false";
    });
  return box;
}

/**
 * One column for each method. A language with none is asked all the same, for the server's reason.
 * @param {string[]} methods
 * @param {(method: string) => Promise<(Node | string)[]>} ask
 */
export function columns(methods, ask) {
  return (methods.length ? methods : [""]).map((method) =>
    element("article", { ariaLabel: method }, element("h3", {}, method), awaiting(ask(method))),
  );
}

/**
 * The measurements behind an answer, the weightiest first.
 * @param {Feature[]} features
 */
export function measurements(features) {
  const weight = (/** @type {Feature} */ feature) => Math.abs(feature.contribution ?? 0);
  const rows = features
    .toSorted((a, b) => weight(b) - weight(a))
    .flatMap(({ name, value }) => [
      element("dt", {}, name.replaceAll("_", " ")),
      element("dd", {}, String(Number(value.toPrecision(3)))),
    ]);
  return element("dl", {}, ...rows);
}
