import { boxOfPositions } from '../../../assets/geometry/bounds.js';
import type { MeshData } from '../../../assets/geometry/mesh.js';
import { boxMesh, capsuleMesh, cylinderMesh, sphereMesh } from '../../../assets/geometry/shapes.js';
import type { Collider } from '../../../components/physics.js';
import type { Values } from '../../../engine/ecs/component.js';
import type { Region } from '../../../engine/math/types.js';
import { convexHull } from './convex-hull.js';

/** Bounds reach this far past a face, so that one on the line between two cells counts in both. */
const SKIN_METRES = 0.01;
const SMALL_METRES = 2 + 3 * SKIN_METRES;

/** A still collider, as triangles in world space. */
export interface Solid {
  readonly positions: Float64Array;
  readonly indices: ArrayLike<number>;
  /** A convex one is filled. Any other is only its faces. */
  readonly convex: boolean;
  /** Its least width, or 0 if that is not known. */
  readonly thickness: number;
  readonly region: Region;
  readonly bottom: number;
  readonly top: number;
}

type Settings = Values<typeof Collider.schema>;
type Shape = Pick<MeshData, 'positions' | 'indices'> & { readonly stretch: number[]; readonly thickness: number };

const hulls = new WeakMap<MeshData, Uint32Array | null>();
let units: Record<'box' | 'sphere' | 'cylinder', MeshData> | undefined;

/** Whether it is no wider than a pickup or a person. */
export function isSmall({ region }: Solid): boolean {
  return Math.max(region.maxX - region.minX, region.maxZ - region.minZ) <= SMALL_METRES;
}

/** Undefined for a collider that has no shape, of which physics tells the game. */
export function solidOf(settings: Settings, matrix: Float64Array): Solid | undefined {
  const scale = [0, 4, 8].map((at) =>
    Math.sqrt(matrix[at] * matrix[at] + matrix[at + 1] * matrix[at + 1] + matrix[at + 2] * matrix[at + 2]),
  );
  const shape = shapeOf(settings, scale);
  if (!shape) return undefined;
  const { indices, stretch, thickness } = shape;
  const { offset } = settings;
  const positions = new Float64Array(shape.positions.length);
  for (let at = 0; at < positions.length; at += 3) {
    const x = shape.positions[at] * stretch[0] + offset[0];
    const y = shape.positions[at + 1] * stretch[1] + offset[1];
    const z = shape.positions[at + 2] * stretch[2] + offset[2];
    for (let axis = 0; axis < 3; axis++) {
      positions[at + axis] = matrix[axis] * x + matrix[4 + axis] * y + matrix[8 + axis] * z + matrix[12 + axis];
    }
  }
  if (positions.length === 0 || !positions.every(Number.isFinite)) return undefined;
  const { min, max } = boxOfPositions(positions);
  const region = {
    minX: min[0] - SKIN_METRES,
    minZ: min[2] - SKIN_METRES,
    maxX: max[0] + SKIN_METRES,
    maxZ: max[2] + SKIN_METRES,
  };
  return { positions, indices, convex: settings.shape !== 'mesh', thickness, region, bottom: min[1], top: max[1] };
}

/** As in physics, a round shape takes the largest scale across it. `stretch` comes before the entity's own scale. */
function shapeOf({ shape, size, radius, height, geometry }: Settings, scale: number[]): Shape | undefined {
  if (shape === 'mesh' || shape === 'convex') {
    if (!geometry) return undefined;
    if (shape === 'convex' && !hulls.has(geometry)) hulls.set(geometry, convexHull(geometry.positions));
    const indices = (shape === 'convex' && hulls.get(geometry)) || geometry.indices;
    return { positions: geometry.positions, indices, stretch: [1, 1, 1], thickness: 0 };
  }
  units ??= { box: boxMesh(), sphere: sphereMesh(), cylinder: cylinderMesh() };
  const width = 2 * radius * Math.max(scale[0], scale[2], shape === 'sphere' ? scale[1] : 0);
  const length = shape === 'sphere' ? width : (height ?? (shape === 'capsule' ? 2 : 1)) * scale[1];
  const sides = shape === 'box' ? size.map((side, axis) => side * scale[axis]) : [width, length, width];
  const thickness = Math.min(...sides);
  if (!(thickness > 0 && Number.isFinite(width + length))) return undefined;
  if (shape !== 'capsule')
    return { ...units[shape], stretch: sides.map((side, axis) => side / scale[axis]), thickness };
  const capsule = capsuleMesh({ radius: width / 2, height: Math.max(width, length) });
  return { ...capsule, stretch: scale.map((factor) => 1 / factor), thickness };
}
