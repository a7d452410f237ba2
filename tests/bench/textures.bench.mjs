// The GPU's memory for one image as a PNG and as a KTX2. Give two models to compare those instead.
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encodeToKTX2 } from 'ktx2-encoder';
import { Camera, createApp, Transform } from 'scarp';
import { encodePng } from 'scarp/formats';
import { loadModel, spawnModel } from 'scarp/models';
import { rendering, settleScene } from 'scarp/render';
import { report } from './measure.mjs';

const SIDE = 1024;
const folder = mkdtempSync(join(tmpdir(), 'scarp-textures-'));

async function generated() {
  const wave = (at) => 128 + 100 * Math.sin(((at >> 2) % SIDE) / (9 + (at % 4))) * Math.cos(at / 4 / SIDE / 23);
  const image = {
    width: SIDE,
    height: SIDE,
    data: new Uint8Array(4 * SIDE * SIDE).map((_, at) => (at % 4 === 3 ? 255 : wave(at))),
  };
  const options = { isUASTC: false, generateMipmap: true, imageDecoder: async () => image };
  const files = { png: encodePng(image), ktx2: await encodeToKTX2(new Uint8Array(1), options) };
  return Object.entries(files).map(([kind, bytes]) => {
    writeFileSync(join(folder, `image.${kind}`), bytes);
    report(`A ${SIDE}² image as a ${kind} file`, statSync(join(folder, `image.${kind}`)).size / 1000, 'kB');
    writeFileSync(join(folder, `${kind}.mtl`), `newmtl paint\nmap_Kd image.${kind}\n`);
    const triangle = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3\n';
    writeFileSync(join(folder, `${kind}.obj`), `mtllib ${kind}.mtl\n${triangle}`);
    return join(folder, `${kind}.obj`);
  });
}

const paths = process.argv.length > 2 ? process.argv.slice(2) : await generated();
const app = await createApp({ plugins: [rendering({ size: [64, 64], driver: 'none' })] });
app.world.spawn(Transform(), Camera());
const held = async () => {
  await settleScene(app);
  await app.advance();
  return app.profiler.counters.get('gpuBytes');
};
const sizes = [];
for (const path of paths) {
  const before = await held();
  const root = spawnModel(app.world, await loadModel(path));
  sizes.push(((await held()) - before) / 2 ** 20);
  report(`${path.replace(folder, '').slice(-50)} on the GPU`, sizes.at(-1), 'MiB');
  app.world.despawn(root);
}
report('  the second against the first', sizes[1] / sizes[0], 'x');
await app.dispose();
rmSync(folder, { recursive: true });
