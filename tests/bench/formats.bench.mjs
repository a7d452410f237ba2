// Reads a heightmap, an OBJ and a glb, each beside a peer. Given paths, it times those files instead.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { sphereMesh } from 'scarp';
import { inspectFile, readHeightmap } from 'scarp/formats';
import { loadModel } from 'scarp/models';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { GltfWriter } from '../../dist/assets/formats/models/gltf-writer.js';
import { race, report } from './measure.mjs';

const SIDE = 1025;
const ROUNDS = { rounds: 7, warmUp: 2 };

async function compare(label, peerName, contenders, rounds = ROUNDS) {
  const { scarp, peer } = await race(contenders, rounds);
  report(label, scarp, 'ms');
  report(`  over ${peerName}`, scarp / peer, '×', { atMost: 1 });
}

function compareGrid() {
  const row = (z) => Array.from({ length: SIDE }, (_, x) => (1500 + 400 * Math.sin(x / 90 + z / 70)).toFixed(3));
  const rows = Array.from({ length: SIDE }, (_, z) => row(z).join(' '));
  const bytes = Buffer.from(`ncols ${SIDE}\nnrows ${SIDE}\ncellsize 5\n${rows.join('\n')}`);
  return compare(`ESRI ASCII, ${SIDE}² samples`, 'split() and Number()', {
    scarp: () => readHeightmap(bytes, { name: 'grid.asc' }),
    peer: () => new Float32Array(bytes.toString().split(/\s+/).slice(6).map(Number)),
  });
}

function compareObj(mesh, path) {
  const lines = (keyword, values, width, spell) =>
    Array.from({ length: values.length / width }, (_, at) => {
      return `${keyword} ${Array.from(values.subarray(at * width, (at + 1) * width), spell).join(' ')}\n`;
    }).join('');
  const decimal = (value) => value.toFixed(6);
  const vertices = lines('v', mesh.positions, 3, decimal) + lines('vt', mesh.uvs, 2, decimal);
  const faces = lines('f', mesh.indices, 3, (index) => `${index + 1}/${index + 1}/${index + 1}`);
  writeFileSync(path, vertices + lines('vn', mesh.normals, 3, decimal) + faces);
  return compare(`OBJ, ${mesh.indices.length / 3} triangles`, "three.js's OBJLoader", {
    scarp: () => loadModel(path, { reload: true }),
    peer: () => new OBJLoader().parse(readFileSync(path, 'utf8')),
  });
}

async function compareGlb(mesh, path) {
  const document = new Document();
  const written = document.createMesh().addPrimitive(new GltfWriter(document).primitive(mesh));
  document.createScene().addChild(document.createNode().setMesh(written));
  await new NodeIO().write(path, document);
  const contenders = {
    scarp: () => loadModel(path, { reload: true }),
    peer: () => new GLTFLoader().parseAsync(new Uint8Array(readFileSync(path)).buffer, ''),
  };
  // The peer never waits for the event loop, so its garbage would be collected in Scarp's turn.
  const rounds = { rounds: 40, between: () => globalThis.gc?.() };
  await compare(`glb, ${mesh.indices.length / 3} triangles`, "three.js's GLTFLoader", contenders, rounds);
}

const paths = process.argv.slice(2);
for (const path of paths) report(basename(path), (await race({ read: () => inspectFile(path) }, ROUNDS)).read, 'ms');
if (paths.length === 0) {
  const folder = mkdtempSync(join(tmpdir(), 'scarp-bench-'));
  try {
    const mesh = sphereMesh({ segments: 400 });
    await compareGrid();
    await compareObj(mesh, join(folder, 'sphere.obj'));
    await compareGlb(mesh, join(folder, 'sphere.glb'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
