// The shape of a cast or an overlap query.
import type * as Rapier from '@dimforge/rapier3d-compat';
import { quat, vec3 } from 'gl-matrix';
import type { GroundQueries } from '../../components/ground.js';
import type { PhysicsHit, QueryShape } from '../../components/physics.js';
import { is } from '../../engine/check/is.js';
import { field } from '../../engine/ecs/field.js';
import { pointAlong, type Ray } from '../../engine/math/ray.js';
import type { Vec3 } from '../../engine/math/types.js';
import { rotationAt } from './space.js';

const length = is.number({ above: 0 });
export const isQueryShape = is.object<QueryShape>({
  shape: is.choice(['sphere', 'box', 'capsule']),
  radius: length,
  height: length,
  size: is.vector(3, { above: 0 }),
  rotation: field.rotation(),
});

/** To the faces, the edges and the corners of a cube. */
const DIRECTIONS = Array.from(
  { length: 27 },
  (_, at): Vec3 => [(at % 3) - 1, (Math.floor(at / 3) % 3) - 1, Math.floor(at / 9) - 1],
);
const REFINEMENTS = 2;

/** Each is a box, which may be flat or a point, with a rounded margin. */
export class Probe {
  /** How far it reaches from its centre. */
  readonly reach: number;
  readonly rotation: Rapier.Rotation;
  readonly #turn: quat;
  readonly #half: Vec3;
  readonly #margin: number;

  constructor({ shape = 'sphere', radius = 0.5, height = 2, size = [1, 1, 1], rotation = [0, 0, 0, 1] }: QueryShape) {
    const [x, y, z] = shape === 'box' ? size : [0, shape === 'capsule' ? Math.max(height - 2 * radius, 0) : 0, 0];
    this.#half = [x / 2, y / 2, z / 2];
    this.#margin = shape === 'box' ? 0 : radius;
    this.#turn = quat.normalize([0, 0, 0, 1], rotation);
    this.rotation = rotationAt(this.#turn);
    this.reach = vec3.length(this.#half) + this.#margin;
  }

  shapeFor({ Ball, Capsule, Cuboid }: typeof Rapier): Rapier.Shape {
    if (this.#margin === 0) return new Cuboid(...this.#half);
    return this.#half[1] > 0 ? new Capsule(this.#half[1], this.#margin) : new Ball(this.#margin);
  }

  /**
   * Most of the ground is never made solid, so rays from the shape's outline feel for it. The last start from the point that is
   * nearest to what has been found, which is exact on a plane.
   */
  castAtGround(ground: GroundQueries, ray: Required<Ray>): PhysicsHit | null {
    let nearest: PhysicsHit | null = null;
    const feel = (outward: Vec3): void => {
      const offset = this.#pointTowards(outward);
      // It starts level with the centre, so that ground which the shape is already in is found too.
      const lead = Math.max(vec3.dot(offset, ray.direction), 0);
      const origin = pointAlong({ ...ray, origin: vec3.add([0, 0, 0], ray.origin, offset) as Vec3 }, -lead);
      const hit = ground.raycast({ ...ray, origin, maxDistance: lead + (nearest?.distance ?? ray.maxDistance) });
      if (hit && vec3.dot(hit.normal, ray.direction) < 0)
        nearest = { entity: null, point: hit.point, normal: hit.normal, distance: Math.max(hit.distance - lead, 0) };
    };
    feel(ray.direction);
    for (const direction of DIRECTIONS) feel(vec3.transformQuat([0, 0, 0], direction, this.#turn) as Vec3);
    for (let round = 0; round < REFINEMENTS && nearest; round++)
      feel(vec3.negate([0, 0, 0], (nearest as PhysicsHit).normal) as Vec3);
    return nearest;
  }

  #pointTowards(outward: Vec3): Vec3 {
    const along = vec3.transformQuat(
      [0, 0, 0],
      vec3.normalize([0, 0, 0], outward),
      quat.invert([0, 0, 0, 1], this.#turn),
    );
    const own = this.#half.map(
      (half, axis) => half * Math.sign(Math.round(1e6 * along[axis])) + this.#margin * along[axis],
    );
    return vec3.transformQuat([0, 0, 0], own, this.#turn) as Vec3;
  }
}
