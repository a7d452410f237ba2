// The four cliff methods on a generated canyon, or on a heightmap: npm run bench -- cliffs [FILE [CELL LOW HIGH]]
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { dressTerrain, exportCliffs, loadCliffStyle } from 'scarp/cliffs';
import { loadHeightmap } from 'scarp/formats';
import { generateTerrain } from 'scarp/terrain';
import { Triangle, Vector3 } from 'three';
import { prepareMap } from '../../dist/assets/cliffs/displace/relief-map.js';
import { fieldGround } from '../../dist/assets/cliffs/patches/field-ground.js';
import { footingOf } from '../../dist/assets/cliffs/patches/footing.js';
import { findPatches } from '../../dist/assets/cliffs/patches/patches.js';
import { CLIFF_EDGE, pickFaces } from '../../dist/assets/cliffs/patches/pick.js';
import { coverPatches } from '../../dist/assets/cliffs/sheet/cover.js';
import { TileFitter } from '../../dist/assets/cliffs/tile/fit.js';
import { prepareTile } from '../../dist/assets/cliffs/tile/prepare.js';
import { meshFromArrays } from '../../dist/assets/geometry/mesh-from-arrays.js';
import { extentOf } from '../../dist/assets/terrain/height-field.js';
import { hashUnit } from '../../dist/engine/math/hash.js';
import { quantile, race, report } from './measure.mjs';

const SPEC = { minSlope: 40, depth: 2 };
const ONCE = { rounds: 1, warmUp: 0 };
const [path, ...numbers] = process.argv.slice(2);
const [cellSize, low, high] = numbers.map(Number);
const field = path
  ? await loadHeightmap(path, { cellSize, heightRange: high === undefined ? undefined : [low, high] })
  : generateTerrain({ size: 257, cellSize: 5 });

const square = (minX, minZ, side) => ({ minX, minZ, maxX: minX + side, maxZ: minZ + side });
const trianglesIn = ({ indices }) => indices.length / 3;

function chunksOf(ground, cells) {
  const [columns, rows] = [ground.width, ground.height].map((count) => Math.ceil((count - 1) / cells));
  const side = cells * ground.cellSize[0];
  return Array.from({ length: columns * rows }, (_, at) =>
    square((at % columns) * side, Math.floor(at / columns) * side, side),
  );
}

function triangleOf({ positions, indices }, face) {
  return new Triangle(...[0, 1, 2].map((corner) => new Vector3().fromArray(positions, 3 * indices[3 * face + corner])));
}

/** Five copies by two, mirrored so that they join. */
function tenfold({ width, height, heights }) {
  const [wide, long] = [5 * (width - 1) + 1, 2 * (height - 1) + 1];
  const mirrored = (line, count) => count - 1 - Math.abs((line % (2 * count - 2)) - count + 1);
  const copy = (_, at) => heights[mirrored(Math.floor(at / wide), height) * width + mirrored(at % wide, width)];
  return { ...field, width: wide, height: long, heights: new Float32Array(wide * long).map(copy) };
}

async function timeMethods() {
  const rows = Math.ceil(field.height / 2);
  const small = { ...field, height: rows, heights: field.heights.subarray(0, rows * field.width) };
  const large = tenfold(small);
  for (const method of ['tile', 'stack', 'strata', 'displace', 'tile+stack']) {
    let style;
    let result;
    const { whole } = await race(
      {
        async whole() {
          style = await loadCliffStyle({ ...SPEC, method });
          result = await exportCliffs(field, style);
        },
      },
      ONCE,
    );
    report(`${method}: ${field.width} x ${field.height} map to a glb`, whole / 1000, 's', { atMost: 5 });
    report(`${method}: triangles`, result.triangles / 1000, `thousand, and ${result.rocks} rocks`);
    report(`${method}: glb, terrain included`, result.glb.length / 1e6, 'MB');
    if (method.includes('+')) continue;
    const byChunks = (ground) => async () => {
      for (const region of chunksOf(ground, 128)) await dressTerrain(ground, { layout: [{ style }], region });
    };
    const times = await race({ before: byChunks(small), large: byChunks(large), after: byChunks(small) }, ONCE);
    report(`${method}: time for 10 times the area`, (2 * times.large) / (times.before + times.after), 'times', {
      atMost: 12,
    });
  }
}

function frontEnd(style, region, slabs) {
  const ground = fieldGround(field, region, style, 1);
  const cliffness = pickFaces(ground, style.minSlope, () => 'by-slope');
  const patches = findPatches(ground, cliffness, style, slabs);
  return { ground, cliffness, patches, footing: footingOf(ground, patches, style) };
}

/** The most that a map lengthens or shortens any line, from the singular values of its two gradients on a plane. */
function stretchIn(normal, gradients) {
  const first = new Vector3(normal.z, 0, -normal.x).normalize();
  const second = normal.clone().cross(first);
  const [a, b, c, d] = gradients.flatMap((gradient) => [first, second].map((way) => way.dot(gradient)));
  const [sum, gap] = [Math.hypot(a + d, b - c), Math.hypot(a - d, b + c)];
  return Math.max((sum + gap) / 2, 2 / Math.abs(sum - gap));
}

/** The gradient of a value that is given at a triangle's corners. */
function gradientOn({ a, b, c }, values) {
  const normal = b.clone().sub(a).cross(c.clone().sub(a));
  const opposite = [c.clone().sub(b), a.clone().sub(c), b.clone().sub(a)];
  const sum = opposite.reduce((total, edge, corner) => total.addScaledVector(edge, values[corner]), new Vector3());
  return normal.clone().cross(sum).divideScalar(normal.lengthSq());
}

/** A sheet is cut to each triangle of the ground. Slabs are laid whole, on its smoothed surface. */
function measureStretch(label, style, slabs) {
  const { cliffness, patches, footing } = frontEnd(style, extentOf(field), slabs);
  const stretches = [];
  cliffness.forEach((value, face) => {
    if (value < CLIFF_EDGE) return;
    const triangle = triangleOf(footing, face);
    const normal = slabs
      ? triangleOf({ ...footing, positions: footing.normals }, face)
          .getMidpoint(new Vector3())
          .normalize()
      : triangle.getNormal(new Vector3());
    const vertices = [...footing.indices.subarray(3 * face, 3 * face + 3)];
    // Where patches overlap, each shows near its own corner. Repeating a value weighs it by area.
    for (const chart of vertices.map((vertex) => patches.chartOf[vertex])) {
      const { along, down } = patches.charts[chart];
      const slid = gradientOn(
        triangle,
        vertices.map((vertex) => patches.slide(vertex, chart)),
      );
      const stretch = stretchIn(normal, [slid.add(new Vector3(...along)), new Vector3(...down)]);
      stretches.push(...Array(Math.round((4 * triangle.getArea()) / footing.spacing ** 2)).fill(stretch));
    }
  });
  report(`stretch at the 95th percentile, ${label}`, quantile(stretches, 0.95), 'times', { atMost: 1.5 });
}

const BLOCKS = 5;
const BEVEL = 0.06;
/** The places of a blocky tile's grid lines, two at each joint, and its height at each crossing. */
const LINES = Array.from({ length: 2 * BLOCKS + 1 }, (_, line) => (Math.ceil(line / 2) - BEVEL * (line % 2)) / BLOCKS);
const blockHeight = (column, row) => hashUnit(7, Math.floor(column / 2) % BLOCKS, Math.floor(row / 2) % BLOCKS);

function quartered([a, b, c]) {
  const [ab, bc, ca] = [
    [a, b],
    [b, c],
    [c, a],
  ].map(([from, to]) => from.map((value, axis) => (value + to[axis]) / 2));
  return [
    [a, ab, ca],
    [ab, b, bc],
    [ca, bc, c],
    [ab, bc, ca],
  ];
}

/** `splits` cuts the same shape into finer triangles. */
function blockyTile(splits) {
  const corner = (column, row) => [LINES[column], blockHeight(column, row), LINES[row]];
  const cells = LINES.slice(1).flatMap((_, row) => LINES.slice(1).map((_, column) => [column, row]));
  let triangles = cells.flatMap(([x, z]) => [
    [corner(x, z), corner(x, z + 1), corner(x + 1, z)],
    [corner(x + 1, z), corner(x, z + 1), corner(x + 1, z + 1)],
  ]);
  for (let split = 0; split < splits; split++) triangles = triangles.flatMap(quartered);
  return prepareTile([meshFromArrays({ positions: triangles.flat(2) }, { flat: true })], 'The tile');
}

function blockyImage(side) {
  const values = new Float32Array(side * side).map((_, at) => {
    const [[column, u], [row, v]] = [at % side, Math.floor(at / side)].map((pixel) => {
      const line = LINES.findLastIndex((place) => place <= (pixel + 0.5) / side);
      return [line, ((pixel + 0.5) / side - LINES[line]) / (LINES[line + 1] - LINES[line])];
    });
    const [east, south] = [blockHeight(column + 1, row), blockHeight(column, row + 1)];
    if (u + v <= 1) return blockHeight(column, row) * (1 - u - v) + east * u + south * v;
    return blockHeight(column + 1, row + 1) * (u + v - 1) + east * (1 - v) + south * (1 - u);
  });
  return { width: side, height: side, values };
}

function sampleByArea(mesh, count) {
  const triangles = Array.from({ length: trianglesIn(mesh) }, (_, face) => triangleOf(mesh, face));
  const step = triangles.reduce((sum, triangle) => sum + triangle.getArea(), 0) / count;
  const points = [];
  let owed = 0;
  for (const triangle of triangles) {
    for (owed += triangle.getArea(); owed >= step; owed -= step) {
      const [out, across] = [Math.sqrt(hashUnit(1, points.length)), hashUnit(2, points.length)];
      points.push(triangle.a.clone().lerp(triangle.b.clone().lerp(triangle.c, across), out));
    }
  }
  return points;
}

/** The root mean square of the points' distances from a mesh, in metres. Any over a metre counts as one. */
function errorOf({ positions, indices }, points) {
  const cellOf = (x, y, z) => (x * 4096 + y) * 4096 + z;
  const near = new Map();
  points.forEach((point, index) => {
    const [x, y, z] = point.toArray().map(Math.floor);
    for (let at = 0; at < 27; at++) {
      const cell = cellOf(x + (at % 3) - 1, y + (Math.floor(at / 3) % 3) - 1, z + Math.floor(at / 9) - 1);
      near.set(cell, [...(near.get(cell) ?? []), index]);
    }
  });
  const squares = new Float64Array(points.length).fill(1);
  const closest = new Vector3();
  for (let face = 0; 3 * face < indices.length; face++) {
    const triangle = triangleOf({ positions, indices }, face);
    const from = triangle.a.clone().min(triangle.b).min(triangle.c).floor();
    const to = triangle.a.clone().max(triangle.b).max(triangle.c);
    for (let x = from.x; x <= to.x; x++)
      for (let y = from.y; y <= to.y; y++)
        for (let z = from.z; z <= to.z; z++)
          for (const index of near.get(cellOf(x, y, z)) ?? []) {
            const squared = triangle.closestPointToPoint(points[index], closest).distanceToSquared(points[index]);
            if (squared < squares[index]) squares[index] = squared;
          }
  }
  return Math.sqrt(squares.reduce((sum, value) => sum + value) / points.length);
}

/** The triangles that reach an error, by interpolating on logarithmic scales between the two tries that bracket it. */
async function trianglesFor(error, points, meshAt) {
  let last;
  for (let level = 0; ; level++) {
    const mesh = await meshAt(level);
    const next = { mesh, count: trianglesIn(mesh), error: errorOf(mesh, points) };
    if (next.error <= error) {
      const share = last ? Math.log(last.error / error) / Math.log(last.error / next.error) : 1;
      return { mesh, count: next.count ** share * (last?.count ?? 1) ** (1 - share) };
    }
    last = next;
  }
}

/** One blocky tile, fitted and displaced on the steepest face, against the same shape in 256 times the triangles. */
async function compareAtEqualError(base) {
  const tile = await blockyTile(0);
  const style = { ...base, tileSize: 24, relief: { method: 'tile', levels: [tile], materials: [null] } };
  const { positions, facings } = fieldGround(field, extentOf(field), style, 4);
  const steepness = (vertex) => Math.hypot(facings[3 * vertex], facings[3 * vertex + 2]) || 0;
  const inner = [...Array(positions.length / 3).keys()].filter(
    (vertex) => Math.min(positions[3 * vertex], positions[3 * vertex + 2]) > 100,
  );
  const centre = inner.reduce((best, vertex) => (steepness(vertex) > steepness(best) ? vertex : best));
  const region = square(positions[3 * centre] - 15, positions[3 * centre + 2] - 15, 30);
  const build = async (relief) =>
    (await dressTerrain(field, { layout: [{ style: { ...style, relief } }], region }))[0].meshes[0].mesh;

  const { ground, footing } = frontEnd(style, region, false);
  const exactly = { ...style, partCount: 1, error: 0, origin: [0, 0, 0], inside: ground.inside };
  const points = sampleByArea((await coverPatches(footing, new TileFitter(await blockyTile(4)), exactly))[0], 2000);
  const fitted = await build(style.relief);
  const error = errorOf(fitted, points);
  const image = blockyImage(1024);
  const displaced = (subdivisions) =>
    build({ method: 'displace', map: prepareMap(image, 2 * subdivisions, ''), subdivisions });
  const uniform = await trianglesFor(error, points, (level) => displaced(32 * 2 ** level));
  const { indices, positions: dense } = uniform.mesh;
  const welded = MeshoptSimplifier.generatePositionRemap(dense, 3);
  const simplified = await trianglesFor(error, points, (level) => {
    const target = Math.min(indices.length, 3 * Math.round(trianglesIn(fitted) * 1.5 ** (level - 1)));
    return {
      positions: dense,
      indices: MeshoptSimplifier.simplify(
        indices.map((vertex) => welded[vertex]),
        dense,
        3,
        target,
        1,
      )[0],
    };
  });
  report("an artist's tile: surface error, root mean square", 100 * error, `cm, with ${trianglesIn(fitted)} triangles`);
  report('  triangles of uniform displacement at that error', uniform.count / trianglesIn(fitted), 'times', {
    atLeast: 10,
  });
  report('  triangles of simplified displacement at that error', simplified.count / trianglesIn(fitted), 'times');
}

const style = await loadCliffStyle({ ...SPEC, method: 'tile' });
measureStretch("an artist's tile", style, false);
measureStretch('a built-in tile', style, true);
await compareAtEqualError(style);
await timeMethods();
