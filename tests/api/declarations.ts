import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isIdentifier } from 'typescript/ast/is';
import { API, SymbolFlags } from 'typescript/sync';
import { ROOT } from '../support/cli.js';

const DIST = join(ROOT, 'dist').replaceAll('\\', '/');
const NAMED_AT_TOP_LEVEL =
  SymbolFlags.Class |
  SymbolFlags.Interface |
  SymbolFlags.TypeAlias |
  SymbolFlags.Function |
  SymbolFlags.BlockScopedVariable;

const entries = Object.entries(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).exports)
  .filter(([, target]) => target.default)
  .map(([path, target]) => [`scarp${path.slice(1)}`, join(ROOT, target.default.replace(/\.js$/, '.d.ts'))]);

/** A declaration as a game sees it, so that comments, private members and moves between files change nothing. */
const plain = (node) =>
  node
    .getText()
    .replace(/^\s*(\/\*\*[\s\S]*?\*\/|private .*|#private;)\n/gm, '')
    .replace(/import\(["'][^"']*["']\)\./g, '')
    .replace(/^(export )?(declare )?/, '')
    .replaceAll('    ', '  ');

/**
 * What the built package declares: each entry's exports, and under `reached` the unexported types that those mention.
 * `packages` are the dependencies whose types they mention.
 */
export function readDeclarations() {
  const api = new API({ cwd: ROOT });
  const program = api.createProgram(
    entries.map(([, file]) => file),
    { strict: true },
  );
  const { checker } = program.getProject();
  const original = (symbol) => (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  const ownNodes = (symbol) =>
    symbol.declarations.filter(({ path }) => path.startsWith(DIST)).map((at) => at.resolve());
  const describe = (symbol) => ({
    name: symbol.name,
    text: ownNodes(symbol).map(plain).join('\n'),
    comment: checker.getDocumentationCommentOfSymbol(symbol),
  });
  const described = (symbols) => symbols.map(describe).sort((a, b) => a.name.localeCompare(b.name, 'en'));

  const exported = entries.map(([name, file]) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file));
    return [name, checker.getExportsOfModule(module).map(original)];
  });
  const seen = new Set(exported.flatMap(([, symbols]) => symbols));
  const exportCount = seen.size;
  const packages = new Set();
  function visit(node) {
    const symbol = isIdentifier(node) && checker.getSymbolAtLocation(node);
    const target = symbol && original(symbol);
    if (target && target.flags & NAMED_AT_TOP_LEVEL && ownNodes(target).length > 0) seen.add(target);
    const from = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(target?.declarations?.[0]?.path)?.[1];
    if (from && !/typescript|^@types\//.test(from)) packages.add(from);
    node.forEachChild(visit);
  }
  for (const symbol of seen) ownNodes(symbol).forEach(visit);

  const result = {
    entries: Object.fromEntries(exported.map(([name, symbols]) => [name, described(symbols)])),
    packages: [...packages],
    reached: described([...seen].slice(exportCount)),
  };
  api.close();
  return result;
}
