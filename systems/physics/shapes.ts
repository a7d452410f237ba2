import type * as Rapier from '@dimforge/rapier3d-compat';
import { type Box, boxOfPositions } from '../../assets/geometry/bounds.js';
import type { MeshData } from '../../assets/geometry/mesh.js';
import { Mesh } from '../../components/mesh.js';
import type { Collider } from '../../components/physics.js';
import type { Values } from '../../engine/ecs/component.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import type { Vec3 } from '../../engine/math/types.js';

type Settings = Values<typeof Collider.schema>;

export interface Shape {
  readonly description: Rapier.ColliderDesc;
  /** How far it reaches from its own origin. */
  readonly radius: number;
}

export const DEFAULT_HEIGHTS = { capsule: 2, cylinder: 1 } as const;

const boxes = new WeakMap<MeshData, Box>();

/** A round shape takes the largest scale across it, since Rapier has no ellipsoids. */
export function shapeOf(rapier: typeof Rapier, settings: Settings, scale: ArrayLike<number>): Shape {
  const { ColliderDesc } = rapier;
  const { shape } = settings;
  const [x, y, z] = Array.from(scale, Math.abs);
  checkLengths("entity's scale", [x, y, z]);
  if (shape === 'convex' || shape === 'mesh') return shapeOfMesh(rapier, settings, scale);
  if (shape === 'box') {
    checkLengths('size', settings.size);
    const [width, height, depth] = [x, y, z].map((factor, axis) => (factor * settings.size[axis]) / 2);
    return { description: ColliderDesc.cuboid(width, height, depth), radius: Math.hypot(width, height, depth) };
  }
  checkLengths('radius', [settings.radius]);
  if (shape === 'sphere') {
    const radius = settings.radius * Math.max(x, y, z);
    return { description: ColliderDesc.ball(radius), radius };
  }
  const height = settings.height ?? DEFAULT_HEIGHTS[shape];
  checkLengths('height', [height]);
  const radius = settings.radius * Math.max(x, z);
  const half = (height * y) / 2;
  if (shape === 'cylinder')
    return { description: ColliderDesc.cylinder(half, radius), radius: Math.hypot(half, radius) };
  return { description: ColliderDesc.capsule(Math.max(0, half - radius), radius), radius: Math.max(half, radius) };
}

/** The sides of the box round a collider, before any scale. */
export function sidesOf(world: World, entity: Entity, { shape, size, radius, height, geometry }: Settings): Vec3 {
  if (shape === 'box') return size;
  if (shape === 'sphere') return [2 * radius, 2 * radius, 2 * radius];
  if (shape === 'capsule' || shape === 'cylinder') return [2 * radius, height ?? DEFAULT_HEIGHTS[shape], 2 * radius];
  const mesh = geometry ?? (world.has(entity, Mesh) ? world.get(entity, Mesh).geometry : null);
  if (!mesh) return size;
  const { min, max } = boxes.get(mesh) ?? boxOfPositions(mesh.positions);
  boxes.set(mesh, { min, max });
  return [max[0] - min[0], max[1] - min[1], max[2] - min[2]];
}

function checkLengths(name: string, lengths: readonly number[]): void {
  if (lengths.every((length) => length > 0 && Number.isFinite(length))) return;
  throw new ScarpError('bad-usage', `Its ${name} must be finite and above 0, not ${lengths}.`);
}

/** Bad indices would stop the WebAssembly module for good, and with it every app's physics. */
function checkMesh(mesh: MeshData | null, shape: string): asserts mesh is MeshData {
  if (!mesh) throw new ScarpError('bad-usage', `The shape '${shape}' needs a geometry, or a Mesh on the same entity.`);
  const { positions, indices } = mesh;
  const whole = indices.length > 0 && indices.length % 3 === 0 && indices.every((at) => 3 * at + 2 < positions.length);
  if (whole && positions.every(Number.isFinite)) return;
  throw new ScarpError('bad-input', 'Its geometry must be one or more whole triangles, with finite corners.');
}

function shapeOfMesh(rapier: typeof Rapier, { shape, geometry }: Settings, scale: ArrayLike<number>): Shape {
  checkMesh(geometry, shape);
  const points = geometry.positions.map((value, at) => value * scale[at % 3]);
  let radius = 0;
  for (let at = 0; at < points.length; at += 3) {
    radius = Math.max(radius, Math.hypot(points[at], points[at + 1], points[at + 2]));
  }
  const { ColliderDesc, TriMeshFlags } = rapier;
  if (shape === 'convex') return { description: ColliderDesc.convexHull(points) as Rapier.ColliderDesc, radius };
  const flags = TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED;
  return { description: ColliderDesc.trimesh(points, geometry.indices, flags), radius };
}
