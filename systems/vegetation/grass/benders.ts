// Who is standing in the grass, and where they have lately trodden it down.
import { GrassBender } from '../../../components/biome.js';
import { NavAgent } from '../../../components/navigation.js';
import { CharacterController } from '../../../components/physics.js';
import { parentOf, worldMatrixOf } from '../../../components/pose.js';
import { Transform } from '../../../components/transform.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { MOST_BENDERS } from './layout.js';

export interface Print {
  readonly foot: Vec3;
  readonly radius: number;
  /** From 1, under a foot, to 0, once the grass has risen. */
  press: number;
}

/** Further from a camera than this, bent grass does not show. */
const RANGE_METRES = 30;
const RISING_SECONDS = 2.5;
/** A print is left at each step of this many radii. */
const STEP_RADII = 1.2;
const matrix = new Float64Array(16);

const distanceOf = (a: Vec3, b: Vec3): number => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

export class Benders {
  #feet: Print[] = [];
  #trail: Print[] = [];
  #lastPrints = new Map<Entity, Vec3>();

  update(world: World, cameras: readonly Vec3[], seconds: number): void {
    for (const print of this.#trail) print.press -= seconds / RISING_SECONDS;
    this.#trail = this.#trail.filter(({ press }) => press > 0).slice(-4 * MOST_BENDERS);
    this.#feet = [];
    const lastPrints = new Map<Entity, Vec3>();
    const { position } = world.columns(Transform);
    for (const component of [GrassBender, CharacterController, NavAgent] as (typeof GrassBender)[]) {
      const radii = world.columns(component).radius;
      for (const entity of world.query(component)) {
        const place = parentOf(world, entity) === undefined ? position : worldMatrixOf(world, entity, matrix);
        const at = place === matrix ? 12 : 3 * entity;
        if (!isNear(cameras, place[at], place[at + 2]) || lastPrints.has(entity)) continue;
        const foot: Vec3 = [place[at], place[at + 1], place[at + 2]];
        const radius = radii[entity];
        const last = this.#lastPrints.get(entity);
        const hasStepped = !last || distanceOf(last, foot) > STEP_RADII * radius;
        lastPrints.set(entity, hasStepped ? foot : last);
        if (radius === 0) continue;
        if (hasStepped) this.#trail.push({ foot, radius, press: 1 });
        this.#feet.push({ foot, radius, press: 1 });
      }
    }
    this.#lastPrints = lastPrints;
  }

  /** As many as the shader takes: feet before their trails, and the nearest and the freshest first. */
  nearest(camera: Vec3): Print[] {
    const costOf = ({ foot, press }: Print): number => distanceOf(foot, camera) / press;
    const byCost = (a: Print, b: Print): number => costOf(a) - costOf(b);
    return [...this.#feet.sort(byCost), ...this.#trail.toSorted(byCost)].slice(0, MOST_BENDERS);
  }
}

function isNear(cameras: readonly Vec3[], x: number, z: number): boolean {
  for (const camera of cameras)
    if (Math.abs(camera[0] - x) < RANGE_METRES && Math.abs(camera[2] - z) < RANGE_METRES) return true;
  return false;
}
