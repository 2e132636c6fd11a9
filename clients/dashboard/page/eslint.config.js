import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["src/silenced_pb.ts"] },
  typescript.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "no-restricted-syntax": [
        "error",
        {
          selector: ":matches(Identifier, JSXIdentifier)[name=/innerHTML|outerHTML|AdjacentHTML/i]",
          message: "Gene names, IDs and tags must stay text.",
        },
      ],
    },
  },
);
