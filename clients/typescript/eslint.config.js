// CI runs this from the repository's root, so that it covers the playground too.

import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/dist", "**/generated"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  { files: ["**/playground/*.js"], languageOptions: { globals: globals.browser } },
  { ignores: ["**/playground/*.js"], languageOptions: { globals: globals.node } },
];
