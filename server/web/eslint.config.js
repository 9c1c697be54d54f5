import js from "@eslint/js";
import globals from "globals";

// The bundler lowers syntax, and the type checker's library is that of 2021. These are left.
const missingOnIos15 = [
  { object: "AbortSignal", property: "timeout" },
  { property: "requestSubmit" },
  { property: "showModal" },
  { property: "randomUUID" },
].map((use) => ({ ...use, message: "iOS 15 lacks this." }));

export default [
  { ignores: ["dist"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["src/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": ["error", ...missingOnIos15],
      "no-restricted-globals": ["error", "structuredClone", "BroadcastChannel"],
    },
  },
  { files: ["app/*.js"], languageOptions: { globals: globals.serviceworker } },
  { files: ["build.js"], languageOptions: { globals: globals.node } },
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
