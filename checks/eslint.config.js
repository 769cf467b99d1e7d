import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  // The checks hold code for Node.js beside what it sends to a page.
  { files: ["checks/**"], languageOptions: { globals: globals.node } },
];
