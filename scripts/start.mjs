// npm start [-- SOURCE FLAG...]: installs what is missing, builds, and opens the sandbox.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { installAndBuild, ROOT } from './programs.mjs';

installAndBuild();
process.chdir(process.env.INIT_CWD ?? ROOT);
process.argv.splice(2, 0, 'sandbox', '--open');
await import(pathToFileURL(join(ROOT, 'dist/cli/main.js')).href);
