import js from "@eslint/js";
import globals from "globals";

const pageScripts = ["crates/dock-http/assets/**/*.js"];

export default [
  { ignores: ["target", ".venv"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: pageScripts, languageOptions: { globals: globals.browser } },
  { ignores: pageScripts, languageOptions: { globals: globals.nodeBuiltin } },
];
