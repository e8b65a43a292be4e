// Draws a shortest path between two words, as nodes joined by named arrows.

/** @import {Language, Step} from "./api.js" */
import { call } from "./api.js";
import { awaiting, element, find, hint } from "./view.js";

const result = find("path", HTMLDivElement);

/** @param {Language} language */
export function setLanguage(language) {
  result.replaceChildren();
  find("find", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    const [from, to] = [find("from", HTMLInputElement).value, find("to", HTMLInputElement).value];
    const drawing = call("path", { from, to, language: language.name }).then((reply) => {
      if (reply.steps.length) return [element("ol", {}, ...reply.steps.map(step))];
      if (reply.fromNodes && reply.toNodes) return [hint("No path links the two.")];
      return [hint(`The graph does not have “${reply.fromNodes ? to : from}”.`)];
    });
    result.replaceChildren(awaiting(drawing));
  };
}

/** @param {Step} step */
function step({ label, relation, backward }) {
  const edge = element("span", { className: backward ? "edge backward" : "edge" }, relation);
  return element("li", {}, relation && edge, element("span", { className: "node" }, label));
}
