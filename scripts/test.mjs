// npm test [-- VITEST ARGUMENT...]: installs what is missing, builds, and runs the tests.
import { installAndBuild, run } from './programs.mjs';
import { testEnvironment } from './test-machine.mjs';

installAndBuild();
run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)], testEnvironment());
