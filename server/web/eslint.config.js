import js from "@eslint/js";
import globals from "globals";

// The build script joins the modules line by line, so they keep to what it can read.
const beyondTheBundler = [
  "ImportDefaultSpecifier",
  "ImportNamespaceSpecifier",
  "ImportExpression",
  "ImportDeclaration[specifiers.length=0]",
  ":not(ImportDeclaration) + ImportDeclaration",
  "ExportDefaultDeclaration",
  "ExportAllDeclaration",
  "ExportSpecifier",
  "ExportNamedDeclaration > VariableDeclaration[kind!='const']",
  "TemplateElement[value.raw=/\\n|\\u002f\\*/]",
  "Literal[raw=/\\u002f\\*/]",
].map((selector) => ({ selector, message: "server/build/bundle.rs cannot read this." }));

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["src/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-syntax": ["error", ...beyondTheBundler] },
  },
  { files: ["app/*.js"], languageOptions: { globals: globals.serviceworker } },
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
