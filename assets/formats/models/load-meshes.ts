import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { orIndex } from '../../../engine/io/checks.js';
import { badFile, pastLimit } from '../refusals.js';
import { MAX_MODEL_VERTICES } from './limits.js';
import type { ModelPart } from './model.js';
import { type Placement, placementsOf } from './placements.js';
import { MODEL_OPTIONS, type ModelOptions, readModel } from './read-model.js';
import { transformMesh } from './transform-mesh.js';

/** A mesh, moved to where it stands in its file's scene. */
export interface PlacedMesh extends ModelPart {
  /** Of the glTF node or the OBJ object that it belongs to. One with several materials gives a mesh for each. */
  readonly name: string;
  /** The same for all meshes of one node or object. Names may be missing, or repeat. */
  readonly object: number;
}

/** Every mesh of a glTF or OBJ file, moved to where it stands in the file's scene. There is at least one. */
export async function loadMeshes(location: string | URL, options: ModelOptions = {}): Promise<PlacedMesh[]> {
  check('loadMeshes()', options, orIndex(is.object(MODEL_OPTIONS)));
  const { nodes } = await readModel(location, options);
  const placements: Placement[] = [];
  let vertices = 0;
  for (const placement of placementsOf(nodes)) {
    if (placement.part.mesh.topology) continue;
    placements.push(placement);
    vertices += placement.part.mesh.positions.length / 3;
    if (vertices > MAX_MODEL_VERTICES) {
      throw pastLimit(String(location), `its copies have over ${MAX_MODEL_VERTICES} vertices in all. Export fewer.`);
    }
  }
  if (placements.length === 0) throw badFile(String(location), 'its scene holds no triangles.');
  const objectOf = new Map(nodes.map((node, index) => [node, index]));
  return placements.map(({ node, part, matrix }) => ({
    name: node.name,
    object: objectOf.get(node) as number,
    mesh: transformMesh(part.mesh, () => matrix),
    material: part.material,
  }));
}
