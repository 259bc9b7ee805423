import js from "@eslint/js";
import globals from "globals";

const markupFromText = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["page/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-eval": "error",
      "no-restricted-properties": ["error", ...markupFromText.map((property) => ({ property, message: "Insert text as text." }))],
      // cli/web joins these files line by line, and drops each line that starts with `import` or a comment.
      "no-restricted-syntax": ["error", { selector: "ExportDefaultDeclaration, ImportDefaultSpecifier, ImportNamespaceSpecifier" }],
    },
  },
  { files: ["tests/*.js", "*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
