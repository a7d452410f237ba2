// Turns and moves a model's nodes in the world's space, over the pose that its clips gave it.
import { mat4, quat, vec3 } from 'gl-matrix';
import { parentOf, worldMatrixOf } from '../../../components/pose.js';
import { Transform } from '../../../components/transform.js';
import type { Entity, EntityHandle } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Vec3, Vec4 } from '../../../engine/math/types.js';

/** A limb is never quite straightened, since its joint would snap. */
const MOST_STRETCH = 0.999;

export const between = (from: Vec3, to: Vec3): Vec3 => vec3.subtract([0, 0, 0], to, from) as Vec3;
const unit = (vector: Vec3): Vec3 => vec3.normalize([0, 0, 0], vector) as Vec3;
export const turnBetween = (from: Vec3, to: Vec3): quat => quat.rotationTo([0, 0, 0, 1], unit(from), unit(to));

export class Bones {
  readonly #world: World;
  /** What each node had before it was changed, and what it was left with. */
  readonly #changes: {
    node: EntityHandle;
    property: 'position' | 'rotation';
    before: readonly number[];
    after: string;
  }[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  /** Call it before the clips are posed, which leave alone the nodes that they do not move. */
  undo(): void {
    for (const { node, property, before, after } of this.#changes.splice(0).reverse()) {
      if (node.alive && `${this.#world.get(node, Transform)[property]}` === after)
        this.#world.set(node, Transform, { [property]: before });
    }
  }

  placeOf(node: Entity): Vec3 {
    return mat4.getTranslation([0, 0, 0], worldMatrixOf(this.#world, node)) as Vec3;
  }

  rotationOf(node: Entity | undefined): quat {
    const rotation: quat = [0, 0, 0, 1];
    return node === undefined
      ? rotation
      : quat.normalize(rotation, mat4.getRotation(rotation, worldMatrixOf(this.#world, node)));
  }

  turn(node: Entity, turn: quat): void {
    const parent = this.rotationOf(parentOf(this.#world, node));
    const own = quat.multiply(
      [0, 0, 0, 1],
      quat.invert([0, 0, 0, 1], parent),
      quat.multiply([0, 0, 0, 1], turn, parent),
    );
    this.#set(
      node,
      'rotation',
      quat.normalize(own, quat.multiply(own, own, this.#world.get(node, Transform).rotation)) as Vec4,
    );
  }

  move(node: Entity, offset: Vec3): void {
    const place = vec3.add([0, 0, 0], this.placeOf(node), offset);
    const parent = worldMatrixOf(this.#world, parentOf(this.#world, node) as Entity);
    this.#set(node, 'position', vec3.transformMat4(place, place, mat4.invert(parent, parent) as mat4) as Vec3);
  }

  /** Two-bone IK. The middle joint keeps the side that it bends to, or if it is straight, takes `bendsTo`. The end keeps its turn. */
  reach([upper, middle, end]: readonly Entity[], target: Vec3, bendsTo: Vec3): void {
    const [top, joint, tip] = [upper, middle, end].map((node) => this.placeOf(node));
    const [first, second] = [vec3.distance(top, joint), vec3.distance(joint, tip)];
    const span = Math.min(
      vec3.distance(top, target),
      Math.max(MOST_STRETCH * (first + second), vec3.distance(top, tip)),
    );
    if (!(first * second * span > 0)) return;
    const asideOf = (vector: Vec3, line: Vec3): Vec3 =>
      vec3.scaleAndAdd([0, 0, 0], vector, line, -vec3.dot(vector, line)) as Vec3;
    const bent = asideOf(between(top, joint), unit(between(top, tip)));
    const along = unit(between(top, target));
    const side = unit(asideOf(vec3.length(bent) > 1e-3 * first ? bent : bendsTo, along));
    const ahead = (first * first - second * second + span * span) / (2 * span);
    const wanted = vec3.scaleAndAdd(
      [0, 0, 0],
      vec3.scale([0, 0, 0], along, ahead),
      side,
      Math.sqrt(Math.max(first * first - ahead * ahead, 0)),
    );
    const kept = this.rotationOf(end);
    this.turn(upper, turnBetween(between(top, joint), wanted as Vec3));
    const moved = this.placeOf(middle);
    this.turn(
      middle,
      turnBetween(
        between(moved, this.placeOf(end)),
        between(moved, vec3.scaleAndAdd([0, 0, 0], top, along, span) as Vec3),
      ),
    );
    this.turn(end, quat.multiply(kept, kept, quat.invert([0, 0, 0, 1], this.rotationOf(end))));
  }

  #set(node: Entity, property: 'position' | 'rotation', value: Vec3 | Vec4): void {
    const before = this.#world.get(node, Transform)[property];
    this.#world.set(node, Transform, { [property]: value });
    this.#changes.push({
      node: this.#world.handle(node),
      property,
      before,
      after: `${this.#world.get(node, Transform)[property]}`,
    });
  }
}
