// Part of the build. No bundler looks inside a string, so players would download the comments and the long names in the
// library's shaders.
import { readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseAst } from 'vite';
import { shortenFunctions } from './wgsl-names.mjs';

const MARK = '/* wgsl */ ';
/** The examples are for reading, so they keep theirs. */
const LIBRARY = ['engine', 'assets', 'components', 'systems'];

/** The template literals that are marked as WGSL. */
function* wgslIn(node, source) {
  if (node?.type === 'TemplateLiteral' && source.endsWith(MARK, node.start)) yield node;
  if (typeof node === 'object') for (const key in node) yield* wgslIn(node[key], source);
}

/** Edits each stretch of WGSL. A stretch runs on through the expressions that `joins` takes. */
function editWgsl(source, edit, joins = () => false) {
  const stretches = [];
  for (const { quasis } of wgslIn(parseAst(source), source)) {
    for (const [index, { start, end }] of quasis.entries()) {
      if (index > 0 && joins(source.slice(quasis[index - 1].end, start))) stretches.at(-1).end = end;
      else stretches.push({ start, end });
    }
  }
  return stretches
    .sort((a, b) => b.start - a.start)
    .reduce((code, { start, end }) => code.slice(0, start) + edit(code.slice(start, end)) + code.slice(end), source);
}

const COMMENTS_AND_INDENTS = /(?: *\/\/.*)?\n(?:\s|\/\/.*\n)*/g;
/** Beside a bracket or a separator, or between a word and an operator. Two operators, as in `a - -b`, stay apart. */
const IDLE_SPACES = /(?<=[,;:(){}]) +| +(?=[,;:(){}])|(?<=\w) +(?=[-+*/%=<>!&|^])|(?<=[-+*/%=<>&|^]) +(?=\w)/g;

/** After a statement, a comma or a brace. The first of a text stays, since it may end a comment that holds an expression. */
const IDLE_BREAKS = /(?<=\n.*[;{},])\n/gs;
/** As in `1.0` and `0.5`. */
const IDLE_ZEROS = /(?<=(?<![\w.])\d+\.)0(?![\w.])|(?<![\w.])0(?=\.0*[1-9])/g;

/** Arithmetic on constants, which names nothing of the shader's. A constant that holds code ends in WGSL. */
const isNumber = (expression) => /^\$\{(?:[A-Z_\d *+-]|\.\w+\b)+\}$/.test(expression) && !/WGSL/.test(expression);

const withoutIdleText = (text) =>
  text.replace(COMMENTS_AND_INDENTS, '\n').replace(IDLE_SPACES, '').replace(IDLE_BREAKS, '').replace(IDLE_ZEROS, '');

/** Each expression is hidden meanwhile, as a word that cannot be a name. */
function withShortNames(text) {
  const hidden = [];
  const plain = text.replace(/\$\{.*?\}/g, (expression) => `0_${hidden.push(expression) - 1}_`);
  return shortenFunctions(plain).replace(/0_(\d+)_/g, (_, index) => hidden[index]);
}

/** A module without the comments, idle spaces and long local names of its WGSL. A comment that holds an expression stays. */
export function stripWgsl(source) {
  return editWgsl(editWgsl(source, withoutIdleText), withShortNames, isNumber);
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  for (const folder of LIBRARY.map((room) => fileURLToPath(new URL(`../dist/${room}`, import.meta.url)))) {
    for (const name of readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.js'))) {
      const source = readFileSync(join(folder, name), 'utf8');
      if (source.includes(MARK)) writeFileSync(join(folder, name), stripWgsl(source));
    }
  }
}
