// Writes the API reference into the built sandbox, from the built declarations. It runs last in `npm run build`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Application, Comment, CommentTag, Converter, ReflectionKind, TSConfigReader, TypeScript as ts } from 'typedoc';
import { ROOT } from '../programs.mjs';
import { fieldTable } from './field-table.mjs';

const scarp = await import('../../dist/index.js');
const GROUPS = { Component: 'Components', Resource: 'Resources', EventType: 'Events' };

const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const entries = Object.entries(exports)
  .filter(([, target]) => target.default)
  .map(([path, target]) => ({ name: `scarp${path.slice(1)}`, file: target.default.replace(/\.js$/, '.d.ts') }));

const app = await Application.bootstrap(
  {
    name: 'Scarp',
    tsconfig: join(import.meta.dirname, 'tsconfig.json'),
    entryPoints: entries.map(({ file }) => join(ROOT, file).replaceAll('\\', '/')),
    readme: 'none',
    favicon: join(ROOT, 'sandbox/public/icon.svg'),
    useFirstParagraphOfCommentAsSummary: true,
    navigation: { includeGroups: true },
    groupOrder: [...Object.values(GROUPS), 'Functions', 'Classes', '*'],
    sortEntryPoints: false,
    disableSources: true,
    disableGit: true,
    excludeExternals: true,
    skipErrorChecking: true,
    hideGenerator: true,
    githubPages: false,
    logLevel: 'Warn',
  },
  [new TSConfigReader()],
);

function describeComponent(variable, type, checker) {
  const fields = checker.getTypeOfSymbol(type.getProperty('schema'));
  const meaningOf = (name) => ts.displayPartsToString(fields.getProperty(name).getDocumentationComment(checker));
  variable.comment.summary.push({ kind: 'text', text: `\n\n${fieldTable(scarp[variable.name], meaningOf)}` });
}

app.converter.on(Converter.EVENT_RESOLVE_BEGIN, (context) => {
  context.setActiveProgram(context.programs[0]);
  for (const variable of context.project.getReflectionsByKind(ReflectionKind.Variable)) {
    const type = context.checker.getTypeOfSymbol(context.getSymbolFromReflection(variable));
    const group = GROUPS[type.symbol?.name];
    if (!group) continue;
    variable.comment.blockTags.push(new CommentTag('@group', [{ kind: 'text', text: group }]));
    // An inferred type is declared as import('...').Resource<T>, of which TypeDoc drops the argument.
    if (group !== GROUPS.Component) variable.type = app.converter.convertType(context, type);
    else describeComponent(variable, type, context.checker);
  }
  context.setActiveProgram(undefined);
});

const project = await app.convert();
project.comment = new Comment([
  { kind: 'text', text: readFileSync(new URL('front-page.md', import.meta.url), 'utf8') },
]);
for (const [index, module] of project.children.entries()) module.name = entries[index].name;
await app.generateDocs(project, join(ROOT, 'dist/site/reference'));
process.exitCode = Number(app.logger.hasErrors());
