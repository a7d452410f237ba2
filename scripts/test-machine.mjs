// Finds, or installs, the browser and the WebGPU driver that the tests need.
import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { ROOT, stop } from './programs.mjs';

const BROWSER_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const BROWSER_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:/Program Files/Google/Chrome/Application/chrome.exe',
];
const INSTALL_COMMANDS = {
  darwin: 'brew install --cask google-chrome',
  win32: 'winget install Google.Chrome',
  linux: "sudo sh -c 'apt-get update && apt-get install -y chromium libvulkan1'",
};
const SWIFTSHADER = 'vk_swiftshader_icd.json';
const PROBE = `import { create } from 'webgpu';
  const gpu = create([]);
  process.exit((await gpu.requestAdapter()) ? 0 : 1);`;

const onPath = (name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));

function findBrowser() {
  return [...BROWSER_NAMES.flatMap(onPath), ...BROWSER_PLACES].find(existsSync);
}

/** Debian's chromium brings SwiftShader with it. This never asks for a password. */
function installChromium() {
  if (!onPath('apt-get').some(existsSync)) return;
  console.error('Installing Chromium, which the tests need for its browser and its software Vulkan driver.');
  const command = [
    'sh',
    '-c',
    'apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium libvulkan1',
  ];
  const [program, ...args] = process.getuid() === 0 ? command : ['sudo', '-n', ...command];
  spawnSync(program, args, { stdio: 'inherit' });
}

/** The environment in which Dawn finds an adapter: as it is if that works, or else with the browser's SwiftShader. */
function findDriver(browser) {
  const base = { XDG_RUNTIME_DIR: tmpdir(), ...process.env };
  const folders = [dirname(realpathSync(browser)), '/usr/lib/chromium', '/usr/lib64/chromium-browser'];
  // Dawn needs a Vulkan loader as well as a driver, and the browser's folder holds both.
  const withSwiftShader = folders
    .filter((folder) => existsSync(join(folder, SWIFTSHADER)))
    .map((folder) => ({ ...base, VK_ICD_FILENAMES: join(folder, SWIFTSHADER), LD_LIBRARY_PATH: folder }));
  return [base, ...withSwiftShader].find(
    (env) => spawnSync(process.execPath, ['--input-type=module', '-e', PROBE], { cwd: ROOT, env }).status === 0,
  );
}

function survey() {
  const browser = process.env.SCARP_CHROMIUM ?? findBrowser();
  if (browser && !existsSync(browser)) stop(`SCARP_CHROMIUM names ${browser}, which does not exist.`);
  const env = browser && findDriver(browser);
  return env && { ...env, SCARP_CHROMIUM: browser };
}

/** The environment to run tests in. If there can be none, this stops with the command to run. */
export function testEnvironment() {
  const found = survey();
  if (found) return found;
  installChromium();
  const command = INSTALL_COMMANDS[process.platform] ?? INSTALL_COMMANDS.linux;
  return survey() ?? stop(`The tests need Chromium and a WebGPU driver. Run this, then try again:\n\n  ${command}\n`);
}
