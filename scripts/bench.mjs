// npm run bench [-- NAME [ARGUMENT...]]: installs what is missing, builds, and runs the benchmarks.
import { installAndBuild, run } from './programs.mjs';
import { testEnvironment } from './test-machine.mjs';

installAndBuild();
run(process.execPath, ['tests/bench/run.mjs', ...process.argv.slice(2)], testEnvironment());
