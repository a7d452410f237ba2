// Part of the build. Makes each WebAssembly decoder one ES module that holds its own binary, and that asks nothing of its
// host, so that it runs alike in Node, in a browser's worker and through any bundler.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './programs.mjs';

const BASIS = 'three/examples/jsm/libs/basis/basis_transcoder';
const WEBP = '@jsquash/webp/codec/dec/webp_dec';

const DECODERS = {
  draco: {
    script: 'draco3dgltf/draco_decoder_gltf_nodejs.js',
    binary: 'draco3dgltf/draco_decoder_gltf.wasm',
    factory: 'DracoDecoderModule',
    credit: 'Draco, copyright The Draco Authors, under the Apache License 2.0.',
  },
  basis: {
    script: `${BASIS}.js`,
    binary: `${BASIS}.wasm`,
    factory: 'BASIS',
    credit: 'Basis Universal, copyright Binomial LLC, under the Apache License 2.0.',
  },
  webp: {
    script: `${WEBP}.js`,
    binary: `${WEBP}.wasm`,
    factory: 'Module',
    credit: 'jSquash, copyright Google Inc., under the Apache License 2.0, with libwebp, under the BSD licence.',
  },
};

const read = (path) => readFileSync(join(ROOT, 'node_modules', path));
const folder = join(ROOT, 'dist/decoders');
mkdirSync(folder, { recursive: true });

for (const [name, { script, binary, factory, credit }] of Object.entries(DECODERS)) {
  const code = String(read(script))
    .replace(/export default \w+;/, '')
    .replace(/new URL\("\w+\.wasm",import\.meta\.url\)\.href|globalThis\.process|\brequire\("[\w:]+"\)/g, 'NOTHING')
    .replaceAll('import.meta.url', 'META.url');
  const module = `/*! ${credit} See LICENSES.txt. */
let process, module, exports, define, importScripts, NOTHING;
const META = {};
${code}
const BINARY = '${read(binary).toString('base64')}';
export default () =>
  new Promise((resolve, reject) => {
    const binary = Uint8Array.from(atob(BINARY), (character) => character.charCodeAt(0));
    const instantiateWasm = (imports, done) => {
      WebAssembly.instantiate(binary, imports).then(({ instance }) => done(instance), reject);
      return {};
    };
    ${factory}({ instantiateWasm, locateFile: String, printErr() {} }).then(resolve, reject);
  });
`;
  writeFileSync(join(folder, `${name}.js`), module);
}

const credits = Object.values(DECODERS).map(({ credit }) => credit);
const licences = ['@jsquash/webp/LICENSE', '@jsquash/webp/codec/LICENSE.codec.md'].map(read);
writeFileSync(join(folder, 'LICENSES.txt'), [credits.join('\n'), ...licences].join('\n\n'));
