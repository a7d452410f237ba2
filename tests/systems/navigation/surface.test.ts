import { Collider, NavLink, NavObstacle, seededRandom, Transform } from 'scarp';
import { expect, test } from 'vitest';
import { cellX, cellY, packCell } from '../../../systems/navigation/grid/cell.js';
import { costAlong } from '../../../systems/navigation/grid/sight.js';
import { RouteSolver } from '../../../systems/navigation/planning/route-solver.js';
import { joinsOf } from '../../../systems/navigation/routing/joins.js';
import { OpenList } from '../../../systems/navigation/search/open-list.js';
import { applyUpdate, copyOf, SurfaceFeed } from '../../../systems/navigation/surface/copying.js';
import { centreOf, layerOf } from '../../../systems/navigation/surface/places.js';
import { mapOf, Walker } from '../../../systems/navigation/surface/walker.js';
import { level, solve, terrain, turn } from './level.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 4);
const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 1);

/** Dijkstra's search over every cell of every floor. It gives the cost to a place, in metres times cells' costs. */
function costsFrom(surface, start, radius) {
  const floors = [...surface.floors].map(([id, map]) => ({ id, map, open: layerOf(map, radius).open, first: 0 }));
  const byId = new Map(floors.map((floor) => [floor.id, floor]));
  let count = 0;
  for (const floor of floors) [floor.first, count] = [count, count + floor.map.grid.cells.length];
  const nodeOf = ({ floor, cell }) =>
    byId.get(floor).first + cellY(cell) * byId.get(floor).map.grid.width + cellX(cell);
  const joins = new Map();
  for (const join of joinsOf(surface, radius))
    joins.set(nodeOf(join.from), [...(joins.get(nodeOf(join.from)) ?? []), join]);
  const [costs, done, queue] = [new Float64Array(count).fill(Infinity), new Uint8Array(count), new OpenList()];
  const reach = (node, cost) => {
    if (cost >= costs[node]) return;
    costs[node] = cost;
    queue.push(node, cost, 0);
  };
  reach(nodeOf(start), 0);
  for (let node = queue.pop(); node >= 0; node = queue.pop()) {
    if (done[node]++) continue;
    const { map, open, first } = floors.findLast((floor) => floor.first <= node);
    const { width, cells } = map.grid;
    const [x, y] = [(node - first) % width, Math.floor((node - first) / width)];
    for (let toY = y - 1; toY <= y + 1; toY++) {
      for (let toX = x - 1; toX <= x + 1; toX++) {
        if (!(open.contains(toX, toY) && open.has(x, toY) && open.has(toX, y))) continue;
        const metres = Math.hypot(toX - x, toY - y) * map.cellSize;
        reach(first + toY * width + toX, costs[node] + (metres * (cells[node - first] + cells[toY * width + toX])) / 2);
      }
    }
    for (const join of joins.get(node) ?? []) reach(nodeOf(join.to), costs[node] + join.cost);
  }
  return (place) => costs[nodeOf(place)];
}

/** The cost of walking a route in straight lines, each of which must be clear and end on its corner's floor. */
function walk(surface, from, corners, radius) {
  const walker = Object.assign(new Walker(), { floor: surface.floorAt(...from, radius), radius: 0.75 * radius });
  let cost = 0;
  const pay = (map, start, end) => {
    const ends = [start, end].flatMap((share) => [
      map.column(walker.x + share * (walker.toX - walker.x)),
      map.row(walker.z + share * (walker.toZ - walker.z)),
    ]);
    cost += costAlong(map.grid, ...ends) * map.cellSize;
  };
  for (const [at, [x, y, z, link]] of corners.entries()) {
    const toY = Number.isNaN(y) ? surface.base.heightAt(x, z, 0) : y;
    Object.assign(walker, { toX: x, toY, toZ: z });
    if (link >= 0) cost += surface.plainCost * surface.links.get(link).cost;
    else if (at > 0) expect(walker.sees(surface), `the leg to corner ${at} of ${JSON.stringify(corners)}`).toBe(true);
    const floor = link >= 0 || at === 0 ? surface.floorAt(x, toY, z, radius) : walker.look(surface, pay);
    Object.assign(walker, { floor, x, z });
  }
  return cost;
}

function randomPlace(surface, radius, random, onBase = false) {
  const ids = [...surface.floors.keys()];
  for (;;) {
    const floor = onBase || random() < 0.2 ? 0 : ids[Math.floor(random() * ids.length)];
    const map = mapOf(surface, floor);
    const [x, y] = [map.grid.width, map.grid.height].map((side) => Math.floor(random() * side));
    const place = { floor, cell: packCell(x, y) };
    if (!layerOf(map, radius).open.has(x, y)) continue;
    const [atX, , atZ] = centreOf(surface, place);
    const point = [atX, map.heightAt(atX, atZ, 0), atZ];
    if (surface.floorAt(...point, radius) === floor) return { place, point };
  }
}

test.each(Array.from({ length: RUNS }, (_, run) => FIRST_SEED + run))(
  'through random edits, routes over storeys exist where Dijkstra finds one, can be walked, and cost little more (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const between = (least, most) => least + (most - least) * random();
    const cell = [1, 2, 4][seed % 3];
    const ridge = (x, z) => (Math.abs(x - 110) < 3 && z > 20 ? 9 : 0.3 * Math.sin(z / 9));
    const { world, box, ramp, stairs, surface: build } = await level(terrain(160 / cell + 1, cell, ridge));
    const spot = (y) => [between(12, 52), y, between(12, 52)];
    const things = [
      () => [box(spot(1.5), [between(5, 40), 4, between(0.1, 0.6)], turn(between(0, 3)))],
      () => [box(spot(between(0, 1)), [between(1, 6), 1, between(1, 6)], turn(between(0, 3)))],
      (foot = spot(0)) => [
        ramp(foot, 7, 3, between(1.5, 3)),
        box([foot[0] + 12, 2.9, foot[2]], [10, 0.2, between(4, 30)]),
      ],
      (foot = spot(0)) => [...stairs(foot, 12, 0.25, 2), box([foot[0] + 7.6, 2.9, foot[2]], [8, 0.2, 12])],
      () => [
        world.spawn(
          Transform({ position: spot(0), rotation: turn(between(0, 3)) }),
          NavObstacle({ size: [between(1, 20), 1] }),
        ),
      ],
      () => [
        world.spawn(
          Transform(),
          NavLink({ from: spot(3), to: [between(5, 150), 0, between(5, 150)], twoWay: random() < 0.5 }),
        ),
      ],
    ];
    const standing = Array.from({ length: 14 }, (_, at) => things[at % things.length]());
    const feed = new SurfaceFeed();
    const solver = new RouteSolver(applyUpdate(undefined, feed.next(build())), { maxTableBytes: 0 });
    const outcomes = new Set();
    for (let round = 0; round < 3; round++) {
      const surface = build();
      const update = feed.next(surface);
      if (update) applyUpdate(solver.surface, update);
      const fresh = new RouteSolver(copyOf(surface), { maxTableBytes: 0 });
      const radius = [0.5, 0.3, 0.8][seed % 4] ?? 0.5;
      const start = randomPlace(surface, radius, random, round === 0);
      const costTo = costsFrom(surface, start.place, radius);
      for (let query = 0; query < 25; query++) {
        const goal = randomPlace(surface, radius, random);
        const answer = solve(solver, start.point, goal.point, { radius });
        const least = costTo(goal.place);
        expect(answer.status).toBe(least < Infinity ? 'found' : 'unreachable');
        expect(answer).toEqual(solve(fresh, start.point, goal.point, { radius }));
        outcomes.add(answer.status);
        if (least === Infinity) continue;
        expect(walk(surface, start.point, answer.corners, radius)).toBeLessThan(1.1 * least + 4 * surface.plainCost);
      }
      for (const entity of standing.splice(Math.floor(between(0, standing.length)), 1)[0]) world.despawn(entity);
      const [moved] = standing[Math.floor(between(0, standing.length))];
      if (world.has(moved, Collider) || world.has(moved, NavObstacle))
        world.set(moved, Transform, { position: spot(1) });
      standing.push(things[Math.floor(between(0, things.length))]());
    }
    expect(outcomes).toContain('found');
  },
);
