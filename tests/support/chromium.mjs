import { chromium } from 'playwright-core';

const WEBGPU_IN_SOFTWARE = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];
const NO_NETWORK = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export function launchChromium() {
  const { SCARP_CHROMIUM: executablePath, VK_ICD_FILENAMES: _, ...env } = process.env;
  if (!executablePath) throw new Error('Run "npm test", which finds Chromium, or name it in SCARP_CHROMIUM.');
  return chromium.launch({ executablePath, env, args: [...WEBGPU_IN_SOFTWARE, ...NO_NETWORK] });
}
