// `scripts/lint-web` runs eslint from the top of the repository, where these patterns start.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["tournaments/report/assets/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Students' text must stay text, so build elements with dom.js.",
        })),
      ],
    },
  },
  { files: ["referee/tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["engines/**/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
