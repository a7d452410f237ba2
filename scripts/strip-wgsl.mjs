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

/** The stretches of text in the template literals that are marked as WGSL. */
function* wgslTextsIn(node, source) {
  if (node?.type === 'TemplateLiteral' && source.endsWith(MARK, node.start)) yield* node.quasis;
  if (typeof node === 'object') for (const key in node) yield* wgslTextsIn(node[key], source);
}

const COMMENTS_AND_INDENTS = /(?: *\/\/.*)?\n(?:\s|\/\/.*\n)*/g;
/** Beside a bracket or a separator, or between a word and an operator. Two operators, as in `a - -b`, stay apart. */
const IDLE_SPACES = /(?<=[,;:(){}]) +| +(?=[,;:(){}])|(?<=\w) +(?=[-+*/%=<>!&|^])|(?<=[-+*/%=<>&|^]) +(?=\w)/g;

/** After a statement, a comma or a brace. The first of a text stays, since it may end a comment that holds an expression. */
const IDLE_BREAKS = /(?<=\n.*[;{},])\n/gs;
/** As in `1.0` and `0.5`. */
const IDLE_ZEROS = /(?<=(?<![\w.])\d+\.)0(?![\w.])|(?<![\w.])0(?=\.0*[1-9])/g;

/** A module without the comments, idle spaces and long local names of its WGSL. A comment that holds an expression stays. */
export function stripWgsl(source) {
  const lastFirst = [...wgslTextsIn(parseAst(source), source)].sort((a, b) => b.start - a.start);
  return lastFirst.reduce((code, { start, end }) => {
    const text = code.slice(start, end).replace(COMMENTS_AND_INDENTS, '\n').replace(IDLE_SPACES, '');
    const lean = shortenFunctions(text).replace(IDLE_BREAKS, '').replace(IDLE_ZEROS, '');
    return code.slice(0, start) + lean + code.slice(end);
  }, source);
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  for (const folder of LIBRARY.map((room) => fileURLToPath(new URL(`../dist/${room}`, import.meta.url)))) {
    for (const name of readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.js'))) {
      const source = readFileSync(join(folder, name), 'utf8');
      if (source.includes(MARK)) writeFileSync(join(folder, name), stripWgsl(source));
    }
  }
}
