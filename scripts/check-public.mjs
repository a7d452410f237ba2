// Part of `npm run lint`. A built-in system may use only what a game's own could, so whatever it takes from engine/ or
// components/ must be exported by an entry. Bounced light is a render feature in all but how it is loaded, so the same
// holds for whatever it takes from outside its folder.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isExportSpecifier, isImportSpecifier, isNamespaceImport } from 'typescript/ast/is';
import { API, SymbolFlags } from 'typescript/sync';

const root = process.argv[2] ?? dirname(dirname(fileURLToPath(import.meta.url)));
const roomOf = (path) => relative(root, path).split(/[/\\]/)[0];
const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

const entries = Object.values(exports).flatMap((target) => target['scarp-source'] ?? []);
const systems = readdirSync(join(root, 'systems'), { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => join(root, 'systems', name));

const api = new API({ cwd: root });
const { options } = api.parseConfigFile(join(root, 'tsconfig.json'));
const program = api.createProgram([...entries.map((entry) => join(root, entry)), ...systems], options);
const { checker } = program.getProject();
const original = (symbol) => (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const exportsOf = (path) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)));
const exported = new Set(entries.flatMap((entry) => exportsOf(join(root, entry)).map(original)));

const FEATURE = join(root, 'systems/render/indirect');
// Its api.ts stands for the entries.
const isFeature = (path) => path.startsWith(FEATURE) && path !== join(FEATURE, 'api.ts');

const faults = [];
for (const path of systems) {
  const visit = (node) => {
    if (isImportSpecifier(node) || isExportSpecifier(node) || isNamespaceImport(node)) {
      const named = original(checker.getSymbolAtLocation(node.name));
      for (const symbol of isNamespaceImport(node) ? checker.getExportsOfModule(named).map(original) : [named]) {
        const home = symbol.declarations[0]?.path ?? root;
        const isHeld =
          ['engine', 'components'].includes(roomOf(home)) || (isFeature(path) && !home.startsWith(FEATURE));
        if (!isHeld || exported.has(symbol)) continue;
        faults.push(`${relative(root, path)}: no entry exports ${symbol.name}, from ${relative(root, home)}.`);
      }
    } else node.forEachChild(visit);
  };
  visit(program.getSourceFile(path));
}
api.close();
for (const fault of faults) console.error(fault);
process.exitCode = Number(faults.length > 0);
