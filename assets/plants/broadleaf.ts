// Trees and shrubs whose limbs fork. Tufts of leaves are strewn over the lobes of a crown, and each is then joined to
// the wood by its cheapest way. Limbs are as thick as all that they carry, by the pipe model (Shinozaki et al. 1964).
import { hash, type Random, seededRandom } from '../../engine/math/hash.js';
import { mix } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import {
  boughColor,
  distance,
  GOLDEN_ANGLE,
  type Grow,
  heading,
  lerp,
  type PlantBuilder,
  plus,
  type Ring,
  rootFlare,
  sideOf,
  thinned,
  UP,
  unit,
} from './plant-mesh.js';

/** Lengths are in metres. */
export interface Broadleaf {
  readonly height: number;
  readonly trunkRadius: number;
  /** The crown's radius. */
  readonly reach: number;
  /** The shares of the height at which the crown starts, and to which the trunk goes on. */
  readonly crownBase: number;
  readonly leader: number;
  readonly lobes: number;
  readonly tufts: number;
  /** The length of a spray of leaves. */
  readonly spray: number;
  /** From -1, where sprays hang, to 1, where they stand up. */
  readonly lift: number;
  /** How crooked its limbs are, from 0 to 1. */
  readonly gnarl: number;
}

interface Node {
  readonly at: Vec3;
  readonly parent?: Node;
  readonly children: Node[];
  /** The length of the wood from the ground. */
  readonly run: number;
  /** The tufts that it carries. */
  load: number;
}

interface Tuft {
  readonly at: Vec3;
  readonly outward: Vec3;
  readonly color: Vec3;
}

/** What a metre of the wood that is there already costs, against a metre of new. Higher, limbs fork lower and rise more steeply. */
const RUN_COST = 0.55;
const PIPE_EXPONENT = 0.46;
const BARENESS = [-0.45, 0.25, 0.85];
const SPRAYS = [7, 3, 1];
const SPRAY_GROWTH = [1, 1.42, 2.15];
/** At each level, the least share of the tufts that a limb carries to be drawn. */
const LEAST_LOAD = [0.01, 0.04, 0.14];

const anyWay = (random: Random): Vec3 => heading(2 * Math.PI * random(), Math.asin(2 * random() - 1));

export function broadleaf(usual: Broadleaf): Grow {
  return (builder, seed, level) => {
    // Each variant has a barer trunk than the last. A shrub has none.
    const rise = BARENESS[seed % BARENESS.length] * Math.min(usual.crownBase, 0.25);
    const tree = { ...usual, crownBase: usual.crownBase + rise, leader: Math.min(usual.leader + rise, 0.9) };
    const random = seededRandom(seed);
    const tufts = crownOf(tree, random);
    const root = woodOf(tree, tufts, random);
    addLimb(builder, tree, root, level);
    for (const [index, tuft] of tufts.entries()) addTuft(builder, tree, tuft, seededRandom(hash(seed, index)), level);
  };
}

function crownOf({ height, reach, crownBase, lobes, tufts, spray }: Broadleaf, random: Random): Tuft[] {
  const lobeRadius = (1.45 * Math.sqrt(reach * (1 - crownBase) * height * 0.5)) / Math.sqrt(lobes);
  const [low, high] = [crownBase * height + 0.2 * lobeRadius, height - 0.7 * lobeRadius - 0.5 * spray];
  const turn = 7 * random();
  const centres = Array.from({ length: lobes }, (_, lobe) => {
    const up = lobe / (lobes - 1);
    const out =
      Math.max(reach - lobeRadius, 0.3 * reach) * Math.sqrt(1.02 - ((up - 0.3) / 0.7) ** 2) * mix(0.6, 1.1, random());
    const at = plus([0, mix(low, high, up), 0], heading(turn + lobe * GOLDEN_ANGLE + 0.7 * random()), out);
    return { at, radius: lobeRadius * mix(0.7, 1.15, random()), color: boughColor(random) };
  });
  const middle: Vec3 = [0, mix(low, high, 0.2), 0];
  return Array.from({ length: tufts }, (_, index) => {
    const { at, radius, color } = centres[index % lobes];
    const outward = unit(plus(plus(anyWay(random), unit(plus(at, middle, -1)), 0.45), UP, 0.25));
    const [x, y, z] = plus([0, 0, 0], outward, radius * mix(0.55, 1, random()));
    return { at: plus(at, [x, 0.72 * y, z]), outward, color: lerp(color, boughColor(random), 0.5) };
  });
}

function woodOf({ height, leader, gnarl, crownBase }: Broadleaf, tufts: readonly Tuft[], random: Random): Node {
  const step = height / 13;
  const root: Node = { at: [0, 0, 0], children: [], run: 0, load: 0 };
  const nodes = [root];
  const extend = (from: Node, to: Vec3, wander: number, sag: number): Node => {
    const length = distance(from.at, to);
    const steps = Math.ceil(length / step);
    let parent = from;
    for (let index = 1; index <= steps; index++) {
      const share = index / steps;
      const straight = plus(lerp(from.at, to, share), UP, -sag * length * share * (1 - share));
      const at = index === steps ? to : plus(straight, anyWay(random), wander * step);
      const node = { at, parent, children: [], run: from.run + share * length, load: 0 };
      parent.children.push(node);
      nodes.push(node);
      parent = node;
    }
    return parent;
  };
  extend(root, plus([0, leader * height, 0], heading(7 * random()), 0.05 * leader * height), 0.14 * gnarl, 0);
  // The farthest go first, and make the great limbs that the rest grow from.
  const ordered = [...tufts].sort((a, b) => distance(b.at, root.at) - distance(a.at, root.at));
  for (const { at } of ordered) {
    const costOf = (node: Node): number =>
      node.at[1] < 0.8 * crownBase * height ? Infinity : distance(node.at, at) + RUN_COST * node.run;
    const nearest = nodes.reduce((best, node) => (costOf(node) < costOf(best) ? node : best));
    for (let node: Node | undefined = extend(nearest, at, 0.36 * gnarl, 0.3); node; node = node.parent) node.load++;
  }
  return root;
}

/** Follows the heaviest child from a node, and starts another limb at each of the others. */
function addLimb(builder: PlantBuilder, tree: Broadleaf, first: Node, level: number): void {
  const radiusOf = ({ load }: Node): number => tree.trunkRadius * (Math.max(load, 0.5) / tree.tufts) ** PIPE_EXPONENT;
  const rings: Ring[] = [];
  for (let node: Node | undefined = first; node; ) {
    const children: Node[] = [...node.children].sort((a, b) => b.load - a.load);
    if (node.parent) rings.push({ at: node.at, radius: radiusOf(node) });
    for (const child of children.slice(1))
      if (child.load >= LEAST_LOAD[level] * tree.tufts) addLimb(builder, tree, child, level);
    node = children[0];
  }
  const start = first.parent
    ? [{ at: first.parent.at, radius: 1.15 * radiusOf(first) }]
    : rootFlare(tree.trunkRadius, level);
  const sides = Math.round(mix(3, [9, 5, 3][level], Math.sqrt(first.load / tree.tufts)));
  builder.tube([...start, ...thinned(rings, level + 1)], sides);
}

function addTuft(
  builder: PlantBuilder,
  tree: Broadleaf,
  { at, outward, color }: Tuft,
  random: Random,
  level: number,
): void {
  for (let spray = 0; spray < SPRAYS[level]; spray++) {
    const [x, y, z] = plus(anyWay(random), outward, 0.7);
    const direction = unit([x, 0.6 * y + tree.lift, z]);
    const length = tree.spray * SPRAY_GROWTH[level] * mix(0.8, 1.2, random());
    // Larger cards are centred on the tuft, so that the crown keeps its size.
    const from = plus(at, direction, (0.42 - 0.1 * level) * tree.spray - 0.5 * length);
    const side = sideOf(direction, 2.2 * (random() - 0.5));
    builder.card({ spine: [from, plus(from, direction, length)], side, width: length, color });
  }
}
