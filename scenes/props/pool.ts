import { type MeshData, planeMesh, type Vec2 } from 'scarp';

const DEPTH_METRES = 10;

/** A level sheet for `waterMaterial`, which reads the depth from the first UV. */
export function deepWaterMesh(size: Vec2): MeshData {
  return { ...planeMesh({ size }), uvs: new Float32Array(8).fill(DEPTH_METRES) };
}
