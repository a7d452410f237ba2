// Builds files by their specifications, without the libraries that Scarp reads them with.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import { scratchFolder } from '../../support/cli.js';

export const COLOR_TYPE = { grey: 0, rgb: 2, palette: 3, greyAlpha: 4, rgba: 6 };

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
  const framed = Buffer.alloc(body.length + 8);
  framed.writeUInt32BE(data.length);
  body.copy(framed, 4);
  framed.writeUInt32BE(crc32(body), body.length + 4);
  return framed;
}

/** `rows` hold each pixel's channels in turn. `size` may lie about them. */
export function png({ rows, size, colorType = 0, depth = 8, palette, transparency, interlace = 0 }) {
  const channels = [1, 0, 3, 1, 2, 0, 4][colorType];
  const [width, height] = size ?? [rows[0].length / channels, rows.length];
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, colorType, 0, 0, interlace]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const packed = rows.flatMap((row) => {
    const bits = row.map((code) => code.toString(2).padStart(depth, '0')).join('');
    return [0, ...bits.match(/.{1,8}/g).map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2))];
  });
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    ...(palette ? [chunk('PLTE', palette)] : []),
    ...(transparency ? [chunk('tRNS', transparency)] : []),
    chunk('IDAT', deflateSync(Buffer.from(packed))),
    chunk('IEND', []),
  ]);
}

export const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** Writes files into a folder that ends with the calling test, and returns the path of the first. */
export function saved(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return join(folder, Object.keys(files)[0]);
}

export const dataUri = (bytes) => `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;

const COMPONENT_TYPES = { Int8: 5120, Uint8: 5121, Int16: 5122, Uint16: 5123, Uint32: 5125, Float32: 5126 };
export const TRIANGLE = ['VEC3', new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0])];

/** glTF JSON with one triangle, under whatever `json` replaces. Each accessor is [type, array, further fields]. */
export function gltf(json = {}, accessors = [TRIANGLE]) {
  return {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, ...(json.materials && { material: 0 }) }] }],
    buffers: accessors.map(([, array]) => ({ byteLength: array.byteLength, uri: dataUri(bytesOf(array)) })),
    bufferViews: accessors.map(([, array], buffer) => ({ buffer, byteLength: array.byteLength })),
    accessors: accessors.map(([type, array, fields], bufferView) => ({
      bufferView,
      type,
      componentType: COMPONENT_TYPES[array.constructor.name.replace('Array', '')],
      count: array.length / { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 }[type],
      ...fields,
    })),
    ...json,
  };
}

export const savedGltf = (json, accessors) => saved({ 'model.gltf': JSON.stringify(gltf(json, accessors)) });

export function glb(json, binary) {
  const text = JSON.stringify(json);
  const padded = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...values) => bytesOf(new Uint32Array(values));
  const length = 28 + padded.length + binary.length;
  const start = [Buffer.from('glTF'), words(2, length, padded.length), Buffer.from('JSON'), padded];
  return Buffer.concat([...start, words(binary.length), Buffer.from('BIN\0'), binary]);
}

/** A Radiance picture 8 wide and 2 high: one row in runs, and one stored plainly. */
export function hdr(header = '', size = '-Y 2 +X 8') {
  const runs = [2, 2, 0, 8, 136, 128, 8, 0, 16, 32, 48, 64, 80, 96, 112, 132, 0, 132, 64, 136, 129];
  const plain = Array(8).fill([128, 64, 32, 132]).flat();
  const text = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n${header}\n${size}\n`;
  return Buffer.concat([Buffer.from(text), Buffer.from([...runs, ...plain])]);
}

const TIMING = { name: 'ai', meanMs: 2.5, p10Ms: 2, medianMs: 2, errorMs: 0.1 };
/** The part of a profile's report that a baseline needs. */
export const BASELINE = {
  version: 1,
  adapter: { name: 'a' },
  yardstick: TIMING,
  systems: [TIMING],
  spans: [TIMING],
  passes: [TIMING],
};
