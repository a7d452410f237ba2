// Part of the build. No bundler looks inside a string, so players would download the comments in the library's shaders.
import { readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseAst } from 'vite';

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

/** A module without the comments and the idle spaces of its WGSL. A comment that holds an expression stays. */
export function stripWgsl(source) {
  const lastFirst = [...wgslTextsIn(parseAst(source), source)].sort((a, b) => b.start - a.start);
  return lastFirst.reduce((code, { start, end }) => {
    const text = code.slice(start, end).replace(COMMENTS_AND_INDENTS, '\n').replace(IDLE_SPACES, '');
    return code.slice(0, start) + text + code.slice(end);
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
