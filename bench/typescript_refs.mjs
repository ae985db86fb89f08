#!/usr/bin/env node
// Find-references from TypeScript's language service, for refs_agreement.py.
//
// Reads a JSON list of [file, line, column] (lines from 1, UTF-16 columns from 0), and prints for
// each the list of its [file, line, is a declaration]. With `definition` after the corpus, prints
// where go-to-definition leads instead.

import { readFileSync } from "node:fs";
import path from "node:path";
import { files, options, relative, resolveModuleNameLiterals, root, ts } from "./typescript_project.mjs";

const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
  getCompilationSettings: () => options,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getProjectVersion: () => "1",
  getScriptFileNames: () => [...files],
  getScriptVersion: () => "1",
  getScriptSnapshot: (file) => (ts.sys.fileExists(file) ? ts.ScriptSnapshot.fromString(ts.sys.readFile(file)) : undefined),
  resolveModuleNameLiterals,
});
const program = service.getProgram();

function references([name, line, column]) {
  const file = path.join(root, name);
  const position = program.getSourceFile(file).getPositionOfLineAndCharacter(line - 1, column);
  const found = process.argv[3] === "definition"
    ? service.getDefinitionAtPosition(file, position)
    : service.findReferences(file, position)?.flatMap((symbol) => symbol.references);
  return (found ?? [])
    .filter(({ fileName }) => files.has(fileName))
    .map(({ fileName, textSpan, isDefinition }) => [
      relative(fileName),
      program.getSourceFile(fileName).getLineAndCharacterOfPosition(textSpan.start).line + 1,
      Boolean(isDefinition),
    ]);
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(references)));
