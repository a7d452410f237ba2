import { hashUnit, seededRandom } from '../../../engine/math/hash.js';
import { noise2 } from '../../../engine/math/noise.js';
import { mix, smoothstep } from '../../../engine/math/scalar.js';
import { type DistanceMap, distanceAt, type Reach } from './distance-map.js';

const NODE_METRES = 80;
/** A stream that drains fewer nodes than this cuts no canyon of its own. */
const HEADWATER_NODES = 7;
/** How steeply the smallest stream climbs, as a share of the walls' steepness. */
const HEADWATER_STEEPNESS = 0.95;
/** A stream's floor widens with the root of the nodes that it drains, up to a limit. Metres from its middle. */
const HALF_WIDTH = { growth: 4.5, most: 40 };
/** The share of the floor's nodes from which a stream starts. Fewer mouths make longer canyons. */
const MOUTH_SHARE = 0.3;
/** How far a stream may run across the fall of the land instead of up it, in metres for each step. */
const WAYWARDNESS = 130;
/** Beyond this many metres from the floor the land is a plateau, with no fall to steer a stream. */
const PLATEAU_SETBACK = 900;
/** On the plateau a stream must drain this many times more to cut a canyon, which leaves mesas between canyons. */
const PLATEAU_RESISTANCE = 9;
/** Belts of weak rock, which streams cut along fastest, are about this many metres apart. */
const BELT_METRES = 1700;
const OUTLET = -1;
const UNDRAINED = -2;

/** Points on a jittered grid, each of which drains into a neighbour or is an outlet on the canyon's floor. */
interface Network {
  readonly size: number;
  readonly x: Float64Array;
  readonly z: Float64Array;
  /** Metres from the floor, up to the plateau's edge. */
  readonly setback: Float64Array;
  readonly receiver: Int32Array;
  /** Every node comes after its receiver. */
  readonly order: number[];
}

function scatterNodes(seed: number, floor: DistanceMap): Network {
  const size = Math.ceil(((floor.size - 1) * floor.spacing) / NODE_METRES);
  const place = (cell: number, node: number, axis: number): number =>
    floor.origin + NODE_METRES * (cell + 0.1 + 0.8 * hashUnit(seed, node, axis));
  const x = Float64Array.from({ length: size * size }, (_, node) => place(node % size, node, 1));
  const z = x.map((_, node) => place(Math.floor(node / size), node, 2));
  const setback = x.map((_, node) => Math.min(distanceAt(floor, x[node], z[node]), PLATEAU_SETBACK));
  const receiver = Int32Array.from(setback, (metres) => (metres > 0 ? UNDRAINED : OUTLET));
  return { size, x, z, setback, receiver, order: [...receiver.keys()].filter((node) => receiver[node] === OUTLET) };
}

/** The undrained neighbour that a stream cuts into next, if it has one: mostly the one furthest from the floor. */
function nextHead({ size, setback, receiver }: Network, tip: number, random: () => number): number | undefined {
  const tipColumn = tip % size;
  const tipRow = Math.floor(tip / size);
  let head: number | undefined;
  let best = setback[tip] + 0.4 * WAYWARDNESS;
  for (let row = Math.max(tipRow - 1, 0); row <= Math.min(tipRow + 1, size - 1); row++) {
    for (let column = Math.max(tipColumn - 1, 0); column <= Math.min(tipColumn + 1, size - 1); column++) {
      const node = row * size + column;
      if (receiver[node] !== UNDRAINED) continue;
      const score = setback[node] + WAYWARDNESS * random();
      if (score <= best) continue;
      best = score;
      head = node;
    }
  }
  return head;
}

/** The chance that a stream cuts on when its turn comes. */
function weaknessAt(seed: number, x: number, z: number): number {
  return mix(1, 0.08, smoothstep(0, 0.2, Math.abs(noise2(seed, x / BELT_METRES, z / BELT_METRES))));
}

/** Streams cut back from the outlets in random order (Howard 1971), which gives a branching pattern. */
function growHeadward(seed: number, network: Network): void {
  const { x, z, setback, receiver, order } = network;
  const random = seededRandom(seed);
  const tips = order.filter(() => random() < MOUTH_SHARE);
  while (tips.length > 0) {
    const pick = Math.floor(random() * tips.length);
    const tip = tips[pick];
    const onPlateau = setback[tip] === PLATEAU_SETBACK;
    if (onPlateau && random() > weaknessAt(seed + 1, x[tip], z[tip])) continue;
    const head = nextHead(network, tip, random);
    if (head === undefined) {
      tips[pick] = tips[tips.length - 1];
      tips.pop();
      continue;
    }
    receiver[head] = tip;
    order.push(head);
    tips.push(head);
  }
}

function countDrained({ receiver, order }: Network): Float64Array {
  const drained = new Float64Array(receiver.length).fill(1);
  for (const node of order.toReversed()) {
    if (receiver[node] !== OUTLET) drained[receiver[node]] += drained[node];
  }
  return drained;
}

/**
 * The side canyons that drain into the floor, which lies where `floor` is negative. A bed's gradient falls as the area
 * that it drains grows (Flint 1974), so large streams stay deep far from the river.
 */
export function traceSideCanyons(seed: number, floor: DistanceMap): Reach[] {
  const network = scatterNodes(seed, floor);
  growHeadward(seed + 1, network);
  const drained = countDrained(network);
  const { x, z, receiver, order } = network;
  const climbs = new Float64Array(receiver.length);
  const handicapAt = (node: number): number =>
    climbs[node] - Math.min(HALF_WIDTH.growth * Math.sqrt(drained[node]), HALF_WIDTH.most);
  const reaches: Reach[] = [];
  for (const node of order) {
    const below = receiver[node];
    if (below === OUTLET) continue;
    const resistance = mix(
      1,
      PLATEAU_RESISTANCE,
      smoothstep(PLATEAU_SETBACK, 3 * PLATEAU_SETBACK, distanceAt(floor, x[node], z[node])),
    );
    const flow = drained[node] / (HEADWATER_NODES * resistance);
    const runX = x[node] - x[below];
    const runZ = z[node] - z[below];
    climbs[node] = climbs[below] + (HEADWATER_STEEPNESS / flow) * Math.sqrt(runX * runX + runZ * runZ);
    if (flow < 1) continue;
    const ends = { x: x[below], z: z[below], toX: x[node], toZ: z[node] };
    reaches.push({ ...ends, handicap: handicapAt(below), toHandicap: handicapAt(node) });
  }
  return reaches;
}
