// Building and querying a town with storeys, beside recast-navigation. Both run on the calling thread.
import { mat4, vec3 } from 'gl-matrix';
import { init, NavMeshQuery } from 'recast-navigation';
import { generateSoloNavMesh, generateTiledNavMesh } from 'recast-navigation/generators';
import { boxMesh, Collider, createApp, Ground, NavAgent, NavObstacle, Transform } from 'scarp';
import { navigation } from 'scarp/navigation';
import { LiveMap } from '../../dist/systems/navigation/map/live-map.js';
import { settingsFrom } from '../../dist/systems/navigation/options.js';
import { CORNER, REQUEST } from '../../dist/systems/navigation/planning/route-batch.js';
import { RouteSolver } from '../../dist/systems/navigation/planning/route-solver.js';
import { median, race, report } from './measure.mjs';
import { wholeNumbers } from './navigation/maps.mjs';
import { town } from './navigation/town.mjs';

const [PLOTS, QUERIES, RADIUS] = [8, 500, 0.5];
const [AGENTS, CARTS, TICKS] = [200, 10, 200];
const { side, boxes, rooms, streets } = town(PLOTS);
const pick = wholeNumbers(1);
const places = [...rooms, ...streets];
const trips = Array.from({ length: QUERIES }, () => [places[pick(places.length)], places[pick(places.length)]]);

const app = await createApp({ plugins: [] });
const heights = new Float32Array((side + 1) ** 2);
app.world.resource(Ground).field = { width: side + 1, height: side + 1, cellSize: [1, 1], heights };
for (const { position, rotation, size } of boxes)
  app.world.spawn(Transform({ position, rotation }), Collider({ size }));

/** With all that a first search would otherwise have to work out: clearance, regions and gates. */
function buildOurs() {
  const live = new LiveMap(app.world, settingsFrom({ lockstep: true }));
  const solver = new RouteSolver(live.update(0), {});
  solveOurs(solver, trips.slice(0, 1));
  return { live, solver };
}

function solveOurs(solver, some) {
  const requests = new Float64Array(some.length * REQUEST.size);
  some.forEach(([from, to], at) => void requests.set([...from, ...to, RADIUS], at * REQUEST.size));
  return solver.solve(requests);
}

await init();
const unit = boxMesh();
const positions = [0, 0, 0, 0, 0, side, side, 0, side, side, 0, 0];
const indices = [0, 1, 2, 0, 2, 3];
for (const { position, rotation, size } of boxes) {
  const matrix = mat4.fromRotationTranslationScale([], rotation, position, size);
  indices.push(...Array.from(unit.indices, (index) => index + positions.length / 3));
  for (let at = 0; at < unit.positions.length; at += 3) {
    positions.push(...vec3.transformMat4([], unit.positions.subarray(at, at + 3), matrix));
  }
}
// Cells of a third of the radius, as is usual for levels with doors.
const CONFIG = {
  cs: RADIUS / 3,
  ch: 0.1,
  walkableRadius: 3,
  walkableHeight: 18,
  walkableClimb: 4,
  walkableSlopeAngle: 40,
  maxEdgeLen: 72,
};
const buildSolo = () => generateSoloNavMesh(positions, indices, CONFIG).navMesh;
const buildTiled = () => generateTiledNavMesh(positions, indices, { ...CONFIG, tileSize: 192 }).navMesh;

const built = await race(
  { ours: buildOurs, solo: () => buildSolo().destroy(), tiled: () => buildTiled().destroy() },
  { rounds: 2, warmUp: 1 },
);
console.log(`A town of ${PLOTS * PLOTS} houses and ${boxes.length} boxes, ${side} m across`);
report('building it', built.ours, 'ms');
report('  recast-navigation, as one mesh', built.solo, 'ms');
report('  recast-navigation, in tiles', built.tiled, 'ms');
report('  faster than the quicker of those', Math.min(built.solo, built.tiled) / built.ours, '×', { atLeast: 1 });

const { live, solver } = buildOurs();
const query = new NavMeshQuery(buildSolo(), { maxNodes: 8192 });
const toVector = ([x, y, z]) => ({ x, y, z });
const solveTheirs = () =>
  trips.map(([from, to]) => query.computePath(toVector(from), toVector(to), { maxPathPolys: 512 }).path);
const began = performance.now();
const { corners, ends, statuses } = solveOurs(solver, trips);
const firstMs = performance.now() - began;
const lengthOf = (path) =>
  path.slice(1).reduce((sum, { x, z }, at) => sum + Math.hypot(x - path[at].x, z - path[at].z), 0);
const ratios = solveTheirs().flatMap((theirs, trip) => {
  const ours = [];
  for (let at = ends[trip - 1] ?? 0; at < ends[trip]; at += CORNER.size)
    ours.push({ x: corners[at], z: corners[at + CORNER.z] });
  const [end, goal] = [theirs.at(-1), trips[trip][1]];
  return end && vec3.distance([end.x, end.y, end.z], goal) < 0.5 ? [lengthOf(ours) / lengthOf(theirs) || 1] : [];
});
const ms = await race({ ours: () => solveOurs(solver, trips), theirs: solveTheirs }, { rounds: 5, warmUp: 2 });
report('a route between two rooms or streets', (1000 * ms.ours) / QUERIES, 'µs');
report(`  each of the first ${QUERIES}`, (1000 * firstMs) / QUERIES, 'µs');
report('  recast-navigation', (1000 * ms.theirs) / QUERIES, 'µs');
report('  faster than recast-navigation', ms.theirs / ms.ours, '×', { atLeast: 1 });
report('  found', (100 * statuses.filter((status) => status === 0).length) / QUERIES, '%', { atLeast: 100 });
report('  found by recast-navigation', (100 * ratios.length) / QUERIES, '%');
report("  median length, against recast-navigation's", median(ratios), '×');

const [wall] = app.world.query(Collider);
let edits = 0;
const edit = () => {
  app.world.set(wall, Transform, { scale: [1, 1, 1 + (++edits % 2) / 10] });
  live.update(100 * edits);
  solveOurs(solver, trips.slice(0, 1));
};
report('changing a wall, and the next route', (await race({ edit }, { rounds: 9, warmUp: 2 })).edit, 'ms');

await app.use(navigation({ workers: 0 }));
const { world } = app;
for (const [position, target] of trips.slice(0, AGENTS)) world.spawn(Transform({ position }), NavAgent({ target }));
const carts = streets
  .filter((_, at) => at % 5 === 0)
  .slice(0, CARTS)
  .map((position) => world.spawn(Transform({ position }), NavObstacle({ size: [3, 1.5] })));
await app.settle();
function tickMs(metresATick) {
  const began = performance.now();
  for (let tick = 0; tick < TICKS; tick++) {
    for (const cart of carts) world.store(Transform).position[3 * cart] += metresATick;
    app.step();
  }
  return (performance.now() - began) / TICKS;
}
const [parked, driving] = [0, 0.05].map((metres) => median([0, 1, 2].map(() => tickMs(metres))));
report(`a tick of ${AGENTS} agents, with ${CARTS} carts driving`, driving, 'ms');
report('  against one with the carts parked', driving / parked, '×');
await app.dispose();
