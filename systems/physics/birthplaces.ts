import { CharacterController, Collider } from '../../components/physics.js';
import { parentOf, worldMatrixOf } from '../../components/pose.js';
import { Transform } from '../../components/transform.js';
import { withRoom } from '../../engine/arrays.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Vec3 } from '../../engine/math/types.js';
import { capacityOf } from './pose.js';

/** Where a matrix keeps its translation. */
const TRANSLATION = 12;

/** Where each collider and character was when it was added. A level puts it there again in the next run. */
export class Birthplaces {
  #places = new Float64Array(0);

  constructor(world: World) {
    const matrix = new Float64Array(16);
    const note = (entity: Entity): void => {
      const isRoot = parentOf(world, entity) === undefined;
      const values = isRoot ? world.columns(Transform).position : worldMatrixOf(world, entity, matrix);
      const first = isRoot ? 3 * entity : TRANSLATION;
      this.#places = withRoom(this.#places, 3 * capacityOf(world));
      for (let axis = 0; axis < 3; axis++) this.#places[3 * entity + axis] = values[first + axis];
    };
    for (const component of [Collider, CharacterController]) {
      for (const entity of world.query(component)) note(entity);
      world.onAdd(component, note);
    }
  }

  of(entity: Entity): Vec3 {
    return [this.#places[3 * entity], this.#places[3 * entity + 1], this.#places[3 * entity + 2]];
  }
}
