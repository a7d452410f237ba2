import { hashUnit, seededRandom } from '../../../engine/math/hash.js';
import { type DistanceMap, distanceAt, type Reach } from './distance-map.js';

const NODE_METRES = 56;
/** A stream that drains less than this many nodes cuts no canyon of its own. */
const HEADWATER_NODES = 2.2;
const OUTLET = -1;
const UNDRAINED = -2;
const NEIGHBOURS = [-1, 0, 1].flatMap((row) => [-1, 0, 1].map((column) => [column, row]));

/** Points on a jittered grid, each of which drains into a neighbour or is an outlet on the canyon's floor. */
interface Network {
  readonly size: number;
  readonly x: Float64Array;
  readonly z: Float64Array;
  readonly receiver: Int32Array;
  /** Every node comes after its receiver. */
  readonly order: number[];
}

function scatterNodes(seed: number, floor: DistanceMap): Network {
  const size = Math.ceil(((floor.size - 1) * floor.spacing) / NODE_METRES);
  const x = new Float64Array(size * size);
  const z = new Float64Array(size * size);
  const receiver = new Int32Array(size * size).fill(UNDRAINED);
  const order: number[] = [];
  for (let node = 0; node < size * size; node++) {
    x[node] = floor.origin + NODE_METRES * ((node % size) + 0.1 + 0.8 * hashUnit(seed, node, 1));
    z[node] = floor.origin + NODE_METRES * (Math.floor(node / size) + 0.1 + 0.8 * hashUnit(seed, node, 2));
    if (distanceAt(floor, x[node], z[node]) > 0) continue;
    receiver[node] = OUTLET;
    order.push(node);
  }
  return { size, x, z, receiver, order };
}

/** Streams cut back from the outlets in random order (Howard 1971), which gives a branching pattern. */
function growHeadward(seed: number, { size, receiver, order }: Network): void {
  const random = seededRandom(seed);
  const tips = [...order];
  while (tips.length > 0) {
    const pick = Math.floor(random() * tips.length);
    const tip = tips[pick];
    const open = NEIGHBOURS.map(([column, row]) => [(tip % size) + column, Math.floor(tip / size) + row])
      .filter(([column, row]) => column >= 0 && row >= 0 && column < size && row < size)
      .map(([column, row]) => row * size + column)
      .filter((node) => receiver[node] === UNDRAINED);
    if (open.length === 0) {
      tips[pick] = tips[tips.length - 1];
      tips.pop();
      continue;
    }
    const head = open[Math.floor(random() * open.length)];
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
 * The side canyons that drain into the floor, which lies where `floor` is negative. A bed's gradient falls with the
 * square root of the area that it drains (Flint 1974), so large streams stay deep far from the river.
 */
export function traceSideCanyons(seed: number, floor: DistanceMap): Reach[] {
  const network = scatterNodes(seed, floor);
  growHeadward(seed + 1, network);
  const drained = countDrained(network);
  const { x, z, receiver, order } = network;
  const handicaps = new Float64Array(receiver.length);
  const reaches: Reach[] = [];
  for (const node of order) {
    const below = receiver[node];
    if (below === OUTLET || drained[node] < HEADWATER_NODES) continue;
    const runX = x[node] - x[below];
    const runZ = z[node] - z[below];
    const handicap = handicaps[below];
    handicaps[node] = handicap + Math.sqrt(((runX * runX + runZ * runZ) * HEADWATER_NODES) / drained[node]);
    reaches.push({ x: x[below], z: z[below], toX: x[node], toZ: z[node], handicap, toHandicap: handicaps[node] });
  }
  return reaches;
}
