// The corpus named on the command line, as the TypeScript compiler is to see it.
// The compiler and the corpus's dependencies are looked up from the current folder.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

if (process.argv.length < 3) {
  console.error(`usage: ${path.basename(process.argv[1])} CORPUS_DIR`);
  process.exit(2);
}

export const root = realpathSync(process.argv[2]);
const scratchFile = path.resolve("index.ts");
export const ts = createRequire(scratchFile)("typescript");
export const files = new Set(ts.sys.readDirectory(root, [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"], ["**/node_modules"]).sort());

/** The conditions in package.json's `exports` that lead to corpus files, for imports of the package's own name. */
function sourceConditions(exports) {
  return Object.entries(exports ?? {}).flatMap(([key, value]) =>
    typeof value !== "string" ? sourceConditions(value) : files.has(path.join(root, value)) ? [key] : []);
}

const manifestFile = path.join(root, "package.json");
const manifest = existsSync(manifestFile) ? JSON.parse(readFileSync(manifestFile, "utf8")) : {};
export const options = {
  allowJs: true,
  checkJs: true,
  strict: true,
  noEmit: true,
  jsx: ts.JsxEmit.Preserve,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  types: ["node"],
  customConditions: sourceConditions(manifest.exports),
};
const resolutions = ts.createModuleResolutionCache(process.cwd(), (name) => name, options);

/** The package's own name means its sources, even where package.json points at a build. */
export function resolve(specifier, from) {
  const attempt = (name, file) => ts.resolveModuleName(name, file, options, ts.sys, resolutions).resolvedModule;
  const found = attempt(specifier, from);
  if (found || specifier.startsWith(".")) return found;
  return specifier === manifest.name ? attempt("./src/index", manifestFile) : attempt(specifier, scratchFile);
}

export const resolveModuleNameLiterals = (literals, from) => literals.map(({ text }) => ({ resolvedModule: resolve(text, from) }));
export const relative = (file) => path.relative(root, file).split(path.sep).join("/");
