#!/usr/bin/env node
// Ground truth for a TypeScript or JavaScript corpus, from the TypeScript checker. See README.md.
//
// usage: typescript_oracle.mjs CORPUS_DIR > truth.jsonl
//
// Run it from a scratch folder, where the compiler and the corpora's dependencies are looked up:
//   npm install typescript@5.9.3 @types/node@20.19.43 @tiptap/pm@2.10.3 \
//     tapable@2.2.1 enhanced-resolve@5.17.1 acorn@8.14.0 @types/estree@1.0.6
// A missing dependency only leaves more calls unresolved.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { files, options, relative, resolve, resolveModuleNameLiterals, root, ts } from "./typescript_project.mjs";

const program = ts.createProgram([...files], options, { ...ts.createCompilerHost(options), resolveModuleNameLiterals });
const checker = program.getTypeChecker();

// Syntax

const isInside = (node) => files.has(node.getSourceFile().fileName);
const lineAt = (node, position = node.getStart()) => node.getSourceFile().getLineAndCharacterOfPosition(position).line + 1;
const isAssignment = (node) => ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
const isCallable = (node) => ts.isFunctionExpression(node) || ts.isArrowFunction(node) || ts.isClassExpression(node);
const isInvocation = (node) => ts.isCallExpression(node) || ts.isNewExpression(node);
const isType = (node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isEnumDeclaration(node);
const isModuleExports = (node) => isAssignment(node) && node.left.getText() === "module.exports";
const isWrapper = (node) =>
  ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node) || ts.isNonNullExpression(node);
const unwrap = (node) => (node && isWrapper(node) ? unwrap(node.expression) : node);
const isRequire = (node) => ts.isCallExpression(node) && ts.isIdentifier(node.expression) && node.expression.text === "require";

/** The last identifier of `a` or `a.b`. */
function lastName(node) {
  return ts.isPropertyAccessExpression(node) ? node.name : ts.isIdentifier(node) ? node : undefined;
}

/** The expression that a variable, property, export or `a.b = ...` declaration is given. */
function valueOf(node) {
  if (isAssignment(node)) return unwrap(node.right);
  if (ts.isExportAssignment(node)) return unwrap(node.expression);
  if (ts.isAccessExpression(node) && isAssignment(node.parent) && node.parent.left === node) return valueOf(node.parent);
  return unwrap(node.initializer);
}

/** Whether a declaration is a function or class, as opposed to a value that may hold one. */
function declaresFunction(node) {
  if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return true;
  if (ts.isClassDeclaration(node) || isCallable(node)) return true;
  if (ts.isParameter(node) || ts.isBindingElement(node)) return false;
  const assigned = isAssignment(node) ? node.left : node;
  if (ts.isAccessExpression(assigned) && ts.findAncestor(assigned, ts.isFunctionLike)) return false;
  const value = valueOf(node);
  return Boolean(value && isCallable(value));
}

/** Where a declaration starts and where its name is; for `const f = () => {}`, the whole statement counts. */
function lines(node) {
  const name = ts.getNameOfDeclaration(node) ?? node;
  const leadsStatement = ts.isVariableDeclaration(node) && node.parent.declarations?.[0] === node;
  const [first, line] = [lineAt(leadsStatement ? node.parent : node), lineAt(lastName(name) ?? name)];
  return { first: Math.min(first, line), line };
}

/** The module that an import, a re-export, `import()` or `require()` names. */
function specifierOf(node) {
  let literal;
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) literal = node.moduleSpecifier;
  else if (ts.isImportEqualsDeclaration(node)) literal = node.moduleReference.expression;
  else if (isRequire(node) || (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)) literal = node.arguments[0];
  return literal && ts.isStringLiteralLike(literal) ? literal.text : undefined;
}

function loadedFiles(node) {
  const file = resolve(specifierOf(node), node.getSourceFile().fileName)?.resolvedFileName;
  return file?.startsWith(root + path.sep) ? [relative(file)] : [];
}

// Resolution

/** Whether a declaration is an entry `f` or `g: f` of `module.exports = { ... }`, which is a re-export. */
function isExportEntry(node) {
  const names = ts.isShorthandPropertyAssignment(node) || (ts.isPropertyAssignment(node) && lastName(valueOf(node)));
  return Boolean(names) && isModuleExports(node.parent.parent);
}

/** The declarations that a variable or property is just another name for. */
function aliased(node) {
  if (ts.isShorthandPropertyAssignment(node)) return declarationsOf(checker.getShorthandAssignmentValueSymbol(node));
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
    const owner = checker.getNonNullableType(checker.getTypeAtLocation(node.parent));
    return [...declarationsOf(owner.getProperty((node.propertyName ?? node.name).getText())), ...named(valueOf(node))];
  }
  if (ts.isPropertySignature(node) && ts.findAncestor(node, ts.isModuleDeclaration)) {
    // A plugin adds a member under `declare module`, and exports its implementation under the same name.
    return declarationsOf(checker.getSymbolAtLocation(node.getSourceFile())?.exports?.get(node.name.text));
  }
  return named(valueOf(node));
}

/** The declarations that an expression names: `f`, `a.f`, `f.bind(x)`, or a choice between such. */
function named(expression) {
  const node = unwrap(expression);
  if (!node) return [];
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(named);
  if (ts.isBinaryExpression(node)) return [node.left, node.right].flatMap(named);
  if (ts.isCallExpression(node) && node.expression.name?.text === "bind") return named(node.expression.expression);
  return lastName(node) ? declarationsOf(checker.getSymbolAtLocation(lastName(node))) : [];
}

/** A symbol's declarations, with imports and re-exports followed. */
function declarationsOf(symbol) {
  const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  return (target?.declarations ?? [])
    .filter((node) => !ts.isIndexSignatureDeclaration(node) && !ts.isSourceFile(node) && !ts.isIdentifier(node))
    .flatMap((node) => (isExportEntry(node) ? aliased(node) : [node]));
}

/** What else a call may be bound to: the functions behind a value, and the constructor that runs. */
function equivalents(call, callee, declarations) {
  const type = checker.getNonNullableType(checker.getTypeAtLocation(callee));
  const members = type.isUnion() ? type.types : [type];
  const all = new Set(declarations);
  if (!declarations.every(declaresFunction)) {
    for (const node of members.flatMap((member) => declarationsOf(member.symbol)).filter(declaresFunction)) all.add(node);
  }
  for (const node of all) {
    if (isInside(node)) aliased(node).forEach((other) => all.add(other));
    if (valueOf(node) && isCallable(valueOf(node)) && valueOf(node).name) all.add(valueOf(node));
  }
  for (const { declaration } of ts.isNewExpression(call) ? members.flatMap((member) => member.getConstructSignatures()) : []) {
    if (declaration && ts.isConstructorDeclaration(declaration)) {
      declaration.parent.members.filter(ts.isConstructorDeclaration).forEach((node) => all.add(node));
    }
  }
  return [...all];
}

/** Whether `a.b.c` starts at an import from outside the corpus, installed or not. */
function isForeign(callee) {
  let node = callee;
  while (ts.isPropertyAccessExpression(node)) node = unwrap(node.expression);
  const declaration = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node)?.declarations?.[0] : node;
  let source = declaration && ts.findAncestor(declaration, (parent) => specifierOf(parent) || ts.isVariableDeclaration(parent) || ts.isFunctionLike(parent));
  if (source && ts.isVariableDeclaration(source)) source = valueOf(source);
  while (source && ts.isPropertyAccessExpression(source)) source = source.expression;
  return Boolean(source && specifierOf(source)) && loadedFiles(source).length === 0;
}

// Records

const tally = { calls: 0, unresolved: 0 };

function callRecord(call) {
  const callee = unwrap(call.expression);
  const name = lastName(callee);
  if (!name || name.text === "constructor" || isRequire(call)) return undefined;
  tally.calls++;
  const declarations = named(callee);
  if (declarations.length === 0 && !isForeign(callee)) return void tally.unresolved++;
  const values = declarations.filter((node) => !isType(node) && !ts.isModuleDeclaration(node));
  const targets = equivalents(call, callee, declarations).filter(isInside)
    .map((node) => JSON.stringify([relative(node.getSourceFile().fileName), ...Object.values(lines(node))]));
  return {
    type: "call",
    name: name.text,
    first: lineAt(call),
    line: lineAt(name),
    form: ts.isNewExpression(call) ? "new" : name === callee ? "plain" : "member",
    targets: [...new Set(targets)].sort().map((target) => JSON.parse(target)),
    required: targets.length === 0 || (values.length > 0 && values.every((node) => isInside(node) && declaresFunction(node))),
  };
}

function importRecord(node) {
  // `const { a, b } = require("x")` is an import from its first line on.
  const holder = ts.findAncestor(node.parent, (parent) => !isWrapper(parent) && !ts.isPropertyAccessExpression(parent));
  const start = ts.isVariableDeclaration(holder) ? holder : node;
  return { type: "import", first: lineAt(start), line: lineAt(node, node.end), targets: loadedFiles(node) };
}

/** The name that a node gives to a function, method or type, if it does. */
function symbolName(node) {
  if (isModuleExports(node.parent)) return isCallable(node) ? node.name : undefined;
  const declares = isType(node) || ts.isAccessor(node) || (declaresFunction(node) && !isCallable(node));
  return declares && node.name && ts.isMemberName(node.name) ? node.name : undefined;
}

/** Symbols outside function bodies, call arguments and unnamed types. Overloads make one symbol that spans them all. */
function symbolRecords(parent) {
  const records = [];
  let signature;
  for (const node of children(parent)) {
    if (isInvocation(node) || ts.isClassStaticBlockDeclaration(node)) continue;
    if (ts.isTypeLiteralNode(node) && !ts.isTypeAliasDeclaration(parent)) continue;
    const name = symbolName(node)?.text;
    if (name) {
      if (signature?.name === name) signature.line = lines(node).line;
      else records.push({ type: "symbol", name, ...lines(node) });
      signature = ts.isFunctionLike(node) && !node.body ? records.at(-1) : undefined;
    }
    if (!ts.isFunctionLike(node)) records.push(...symbolRecords(node));
  }
  return records;
}

function children(node) {
  const list = [];
  node.forEachChild((child) => void list.push(child));
  return list;
}

function fileRecords(file) {
  const records = symbolRecords(program.getSourceFile(file));
  (function visit(node) {
    if (specifierOf(node) !== undefined) records.push(importRecord(node));
    else if (isInvocation(node)) records.push(callRecord(node));
    node.forEachChild(visit);
  })(program.getSourceFile(file));
  return records.filter(Boolean).sort((a, b) => a.line - b.line).map(({ type, ...rest }) => ({ type, file: relative(file), ...rest }));
}

const digest = (file) => createHash("sha256").update(readFileSync(file)).digest("hex").slice(0, 12);
const header = {
  type: "header",
  oracle: `TypeScript ${ts.version} checker`,
  files: Object.fromEntries([...files].map((file) => [relative(file), digest(file)])),
};
process.stdout.write([header, ...[...files].flatMap(fileRecords)].map((record) => `${JSON.stringify(record)}\n`).join(""));
console.error(`${tally.unresolved} of ${tally.calls} calls unresolved`);
