// Asks the server what it offers, and hands the chosen language to each part of the page.

import { call, session } from "./api.js";
import * as entail from "./entail.js";
import * as path from "./path.js";
import * as substitute from "./substitute.js";
import { awaiting, find } from "./view.js";

const menu = find("language", HTMLSelectElement);
const unlock = find("unlock", HTMLFormElement);

async function loadLanguages() {
  const { languages, defaultLanguage } = await call("languages");
  unlock.hidden = true;
  menu.replaceChildren(...languages.map(({ name }) => new Option(name)));
  menu.value = defaultLanguage;
  const choose = () => {
    const language = languages[menu.selectedIndex];
    if (language) for (const part of [substitute, entail, path]) part.setLanguage(language);
  };
  menu.onchange = choose;
  choose();
  return [];
}

const start = () => find("status", HTMLDivElement).replaceChildren(awaiting(loadLanguages()));

session.onLocked = () => {
  unlock.hidden = false;
};
unlock.addEventListener("submit", (event) => {
  event.preventDefault();
  session.key = find("key", HTMLInputElement).value.trim();
  start();
});
start();
