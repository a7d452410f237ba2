import { sphereMesh } from 'scarp';
import { decodeImage, loadMeshes } from 'scarp/formats';
import { loadModel } from 'scarp/models';
import { describe, expect, test } from 'vitest';
import { decodeKtx2 } from '../../../assets/formats/decoders/ktx2.js';
import { decodeWebp } from '../../../assets/formats/decoders/webp.js';
import { damageTo, fuzz } from '../../support/fuzz.js';
import { saved, savedGltf } from './files.js';
import { dracoBytes, flag, ktx2, meshoptBytes, savedDraco, savedMeshopt, texturedJson, webp } from './packed.js';

const FLAG = flag();
const BALL = sphereMesh({ segments: 12 });
const worstDifference = ({ data }) => Math.max(...data.map((code, at) => Math.abs(code - FLAG.data[at])));

describe.each([
  ['WebP', 'EXT_texture_webp', 0, () => webp(FLAG)],
  ['KTX2', 'KHR_texture_basisu', 12, () => ktx2(FLAG)],
  ['KTX2', 'KHR_texture_basisu', 2, () => ktx2(FLAG, { isUASTC: true, needSupercompression: true })],
])('%s (%#)', (format, extension, tolerance, encode) => {
  test('is a texture, with the colour of its transparent texels', async () => {
    const model = await loadModel(saved({ 'model.gltf': texturedJson(extension, 'image'), image: await encode() }));
    const { image } = model.nodes[0].parts[0].material.baseColorTexture;
    expect([image.width, image.height, model.warnings]).toEqual([32, 32, []]);
    expect(worstDifference(image)).toBeLessThanOrEqual(tolerance);
  });

  test('is not decoded for a load that was cancelled', async () => {
    const decode = format === 'WebP' ? decodeWebp : decodeKtx2;
    await expect(decode(await encode(), 'flag', AbortSignal.abort())).rejects.toMatchObject({ code: 'cancelled' });
  });

  test('is refused by name when it is cut off, and never crashes when it is damaged', async () => {
    const bytes = await encode();
    await expect(decodeImage(bytes.slice(0, -9), 'flag')).rejects.toThrow(`flag: this ${format} is damaged or cut off`);
    const read = async (damaged) => {
      const { width, height, data } = await decodeImage(damaged);
      expect(data.length).toBe(4 * width * height);
    };
    await fuzz(damageTo(bytes), read, 80);
    expect(worstDifference(await decodeImage(bytes))).toBeLessThanOrEqual(tolerance);
  });
});

test('a KTX2 that is no Basis picture, or too large, is refused with the reason', async () => {
  const withField = async (at, value) => {
    const bytes = Buffer.from(await ktx2(FLAG));
    bytes.writeUInt32LE(value, at);
    return decodeImage(bytes);
  };
  await expect(withField(12, 37)).rejects.toThrow('ETC1S or UASTC');
  await expect(withField(36, 6)).rejects.toThrow('a cube');
  await expect(withField(20, 1e6)).rejects.toMatchObject({ code: 'limit' });
});

test('a Draco mesh has its triangles, and a damaged one is refused or read, and nothing else', async () => {
  const bytes = await dracoBytes(BALL);
  const count = BALL.positions.length / 3;
  const [{ mesh }] = await loadMeshes(savedDraco(bytes, count));
  expect(mesh.indices.length).toBe(BALL.indices.length);
  for (let at = 0; at < mesh.positions.length; at += 3) {
    expect(Math.hypot(...mesh.positions.subarray(at, at + 3))).toBeCloseTo(0.5, 3);
  }
  await expect(loadModel(savedDraco(bytes.slice(0, 60), count))).rejects.toThrow('this Draco mesh is damaged');
  await fuzz(damageTo(bytes), (damaged) => loadModel(savedDraco(damaged, count)), 60);
});

test.each([3, 30_000])('%i meshopt vertices are unpacked, and damaged ones are refused or read', async (count) => {
  const positions = new Float32Array(3 * count).map((_, at) => at % 7);
  const bytes = await meshoptBytes(positions);
  await expect(loadModel(savedMeshopt(bytes.slice(0, -9), count))).rejects.toThrow('this glTF is damaged');
  await fuzz(damageTo(bytes), (damaged) => loadModel(savedMeshopt(damaged, count)), 15);
  const [{ mesh }] = await loadMeshes(savedMeshopt(bytes, count));
  expect(mesh.positions.every((value, at) => value === positions[at])).toBe(true);
});

test('a file that requires only behaviour, or its own sky, is read without them', async () => {
  const names = ['KHR_interactivity', 'KHR_node_selectability', 'EXT_lights_image_based'];
  const { warnings } = await loadModel(savedGltf({ extensionsUsed: names, extensionsRequired: names }));
  expect(warnings).toEqual(names.map((name) => expect.stringContaining(name)));
});

test('a hidden node hides what is below it', async () => {
  const extensions = { KHR_node_visibility: { visible: false } };
  const nodes = [{ extensions, children: [1] }, { mesh: 0 }, { mesh: 0 }];
  const names = Object.keys(extensions);
  const model = await loadModel(
    savedGltf({ nodes, scenes: [{ nodes: [0, 2] }], extensionsUsed: names, extensionsRequired: names }),
  );
  expect(model.nodes.map(({ visibility }) => visibility)).toEqual([[false], undefined, [false]]);
});

test.each([
  [14, 'ends within its header'],
  [90, 'ends within its list of mip levels'],
])('a KTX2 that is cut to %i bytes %s', async (length, cause) => {
  const bytes = await ktx2(flag());
  await expect(decodeImage(bytes.subarray(0, length), 'a.ktx2')).rejects.toThrow(cause);
});
