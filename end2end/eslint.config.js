// Covers the TypeScript of the whole repository, so ESLint runs from its top: `./x lint typescript`.

import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["target", ".tools", "end2end/test-results"]),
  {
    files: ["**/*.ts"],
    extends: [js.configs.recommended, typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ["end2end/**/*.ts"],
    rules: {
      // Tests read what kubectl prints, and the assertion is the check of its shape.
      "@typescript-eslint/no-unsafe-argument": "off",
      "@typescript-eslint/no-unsafe-assignment": "off",
      "@typescript-eslint/no-unsafe-call": "off",
      "@typescript-eslint/no-unsafe-member-access": "off",
      "@typescript-eslint/no-unsafe-return": "off",
      // Playwright reads a fixture's needs from its first parameter, which must be a pattern even when empty.
      "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }],
      "no-restricted-properties": [
        "error",
        { property: "waitForTimeout", message: "Wait for a condition." },
        ...["skip", "fixme", "only"].map((property) => ({ object: "test", property, message: "Every test runs." })),
      ],
    },
  },
);
