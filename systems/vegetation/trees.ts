import { type ForestSettings, type Tree, treesIn } from '../../assets/plants/forest.js';
import { checkRegion, EVERYWHERE, grownBy, intersectionOf } from '../../assets/terrain/regions.js';
import { Ground } from '../../components/ground.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { defineResource } from '../../engine/ecs/keys.js';
import type { World } from '../../engine/ecs/world.js';
import type { Region } from '../../engine/math/types.js';
import { fieldAround } from './habitat-of.js';
import { TerrainEdits } from './terrain-edits.js';

/** What the `Trees` resource holds. It answers for the whole world, whatever is drawn, once the biome and the ground have loaded. */
export interface TreeQueries {
  /** The trees that stand in a region. */
  within(region: Region): Tree[];
  /** The tree whose trunk is nearest to a point, or null if there is none within `maxDistance` metres, which is 10 by default. */
  nearest(x: number, z: number, maxDistance?: number): Tree | null;
  /** Takes a tree out of the world, and out of saves. Returns whether it was standing. */
  fell(tree: Tree): boolean;
}

/** Finds and fells the biome's trees. */
export const Trees = defineResource<TreeQueries>('Trees', { providedBy: 'the vegetation() plugin' });

const isTree = is.object({ position: is.vector(3) }, { required: ['position'], open: true });
const around = (x: number, z: number, metres: number): Region =>
  grownBy({ minX: x, minZ: z, maxX: x, maxZ: z }, metres);
const NONE = new Float64Array(0);
const SAME_TREE_METRES = 0.05;

export class TreeRegister implements TreeQueries {
  /** Set by the plugin. Its `felled` may be out of date. */
  forest: ForestSettings | null = null;
  /** Where `felled` has changed, for the plugin to take. */
  readonly changed: Region[] = [];
  readonly #world: World;
  readonly #felled: TerrainEdits<Float64Array>;

  constructor(world: World) {
    this.#world = world;
    this.#felled = new TerrainEdits(world, 'felled trees', (before = NONE) => {
      const { felled } = this;
      if (before.length !== felled.length || before.some((value, at) => value !== felled[at]))
        this.changed.push(EVERYWHERE);
    });
  }

  /** The x and z of each. */
  get felled(): Float64Array {
    return this.#felled?.data ?? NONE;
  }

  within(region: Region): Tree[] {
    checkRegion(region);
    const ground = this.#world.resource(Ground);
    const onMap = ground.extent && intersectionOf(region, ground.extent);
    if (!this.forest || !onMap || onMap.minX > onMap.maxX || onMap.minZ > onMap.maxZ) return [];
    const field = fieldAround(ground, onMap);
    return field ? treesIn(field, { ...this.forest, felled: this.felled }, onMap) : [];
  }

  nearest(x: number, z: number, maxDistance = 10): Tree | null {
    check('nearest(): x and z', [x, z], is.vector(2));
    check('nearest(): maxDistance', maxDistance, is.number({ min: 0 }));
    const distanceTo = ({ position }: Tree): number => Math.hypot(position[0] - x, position[2] - z);
    const near = this.within(around(x, z, maxDistance)).filter((tree) => distanceTo(tree) <= maxDistance);
    return near.reduce<Tree | null>((best, tree) => (best && distanceTo(best) <= distanceTo(tree) ? best : tree), null);
  }

  fell(tree: Tree): boolean {
    check('fell(): tree', tree, isTree);
    const standing = this.nearest(tree.position[0], tree.position[2], SAME_TREE_METRES);
    if (!standing) return false;
    const [x, , z] = standing.position;
    const felled = new Float64Array(this.felled.length + 2);
    felled.set(this.felled);
    felled.set([x, z], this.felled.length);
    this.#felled.set(felled);
    this.changed.push(around(x, z, 0));
    return true;
  }
}
