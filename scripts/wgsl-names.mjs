// Shortens the local names in WGSL that has no comments or idle spaces.

/** A name that is not a member, an attribute or an attribute's argument. */
const NAME = /(?<![.@\w]|@(?:builtin|interpolate)\((?:\w+,)?)[a-zA-Z_]\w*/g;
const SHORT_NAMES = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'];

/** Where the block that holds a place ends. */
function endOfBlock(text, from) {
  for (let at = from, depth = 0; at < text.length; at++) {
    depth += { '{': 1, '}': -1 }[text[at]] ?? 0;
    if (depth < 0) return at;
  }
  return text.length;
}

/** A function with a letter for each parameter and local. One that may also stand for something outside keeps its name. */
function shortenLocals(text) {
  const body = text.indexOf('{');
  const scopes = [...text.matchAll(/(?<=\b(?:let|var) )\w+|\w+(?=:)/g)]
    .filter(({ index }) => index < body || (text[index - 1] === ' ' && !text.endsWith('case ', index)))
    .map(({ 0: name, index }) => {
      if (index < body) return { name, index, from: body, to: text.length };
      const isCounter = text.slice(0, index).endsWith('for(var ');
      const to = endOfBlock(text, isCounter ? text.indexOf('{', index) + 1 : index);
      return { name, index, from: text.indexOf(';', index), to };
    });
  const uses = [...text.matchAll(NAME)];
  const isLocal = ({ 0: used, index: at }) =>
    scopes.some(({ name, index, from, to }) => name === used && (at === index || (at > from && at < to)));
  const kept = new Set(uses.filter((use) => !isLocal(use)).map(([name]) => name));
  const free = SHORT_NAMES.filter((name) => !kept.has(name));
  const locals = [...new Set(uses.map(([name]) => name))].filter((name) => !kept.has(name));
  if (locals.length > free.length) return text;
  return text.replace(NAME, (name) => free[locals.indexOf(name)] ?? name);
}

/** Shortens each function that lies whole in a text. One that is cut by an expression may share its names with that. */
export function shortenFunctions(text) {
  return [...text.matchAll(/\bfn \w+\([^{]*\{/g)].reverse().reduce((result, { 0: head, index }) => {
    const end = endOfBlock(text, index + head.length);
    if (end === text.length) return result;
    return result.slice(0, index) + shortenLocals(text.slice(index, end + 1)) + result.slice(end + 1);
  }, text);
}
