import { createHash } from 'node:crypto';
import { dressTerrain, loadCliffStyle } from 'scarp/cliffs';
import { encodePng } from 'scarp/formats';
import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Mesh,
  MeshBasicMaterial,
  Raycaster,
  Sphere,
  Vector3,
} from 'three';
import { saved } from '../formats/files.js';

export const radians = (degrees) => (degrees * Math.PI) / 180;

export function terrain(side, cell, heightOf) {
  const heights = new Float32Array(side * side).map((_, at) =>
    heightOf((at % side) * cell, Math.floor(at / side) * cell),
  );
  return { width: side, height: side, cellSize: [cell, cell], heights };
}

/** An even slope that rises toward +z, with its unit normal and the way up it. */
export function ramp(degrees) {
  const [sine, cosine] = [Math.sin(radians(degrees)), Math.cos(radians(degrees))];
  return {
    field: terrain(41, 2, (_, z) => (z * sine) / cosine),
    normal: [0, cosine, -sine],
    uphill: [0, sine, cosine],
  };
}

/** A fluted table mountain on a plain, 200 m across. Its wall faces every way, at about 55 degrees, from 40 to 70 m out. */
export const MESA = { centre: 100, top: 40, foot: 70 };
export function mesaHeight(x, z) {
  const [east, south] = [x - MESA.centre, z - MESA.centre];
  const out = Math.hypot(east, south) + 2.5 * Math.sin(7 * Math.atan2(south, east));
  return 1000 + 1.45 * (MESA.foot - Math.min(MESA.foot, Math.max(MESA.top, out)));
}
export const mesa = () => terrain(51, 4, mesaHeight);

/** Points on rings round the mesa, with its normal at each. */
export function aroundMesa(radii, count = 60) {
  return radii.flatMap((radius) =>
    Array.from({ length: count }, (_, index) => {
      const angle = (2 * Math.PI * (index + radius / 7)) / count;
      const [x, z] = [Math.cos(angle), Math.sin(angle)].map((part) => MESA.centre + radius * part);
      const slope = [mesaHeight(x - 1, z) - mesaHeight(x + 1, z), 2, mesaHeight(x, z - 1) - mesaHeight(x, z + 1)];
      return { point: [x, mesaHeight(x, z), z], normal: new Vector3(...slope).normalize().toArray() };
    }),
  );
}

/** An OBJ tile that is one profile of [z, height] drawn along x, with UVs that equal its x and z. */
export function ledgeObj(profile, farProfile = profile) {
  const sides = profile.flatMap((near, row) =>
    [near, farProfile[row]].map(([z, y], x) => `v ${x} ${y} ${z}\nvt ${x} ${1 - z}`),
  );
  const faces = profile
    .slice(1)
    .map((_, row) => `f ${[1, 3, 4, 2].map((corner) => `${2 * row + corner}/${2 * row + corner}`).join(' ')}`);
  return [...sides, ...faces, ''].join('\n');
}

/** A ledge with a sheer top and an overhang under it. */
export const LEDGE = [
  [0, 0],
  [0.3, 0],
  [0.3, 0.2],
  [0.6, 0.2],
  [0.55, 0],
  [1, 0],
];
export const ledgeTile = (profile = LEDGE) => saved({ 'tile.obj': ledgeObj(profile) });

/** A grey PNG, from a shade of 0 to 1 for each place in it. */
export function greyPng(side, shadeAt) {
  const data = new Uint8Array(4 * side * side).map((_, at) => {
    const pixel = Math.floor(at / 4);
    return at % 4 === 3 ? 255 : 255 * shadeAt(((pixel % side) + 0.5) / side, (Math.floor(pixel / side) + 0.5) / side);
  });
  return encodePng({ width: side, height: side, data });
}

export async function dress(field, spec, options = {}) {
  const style = await loadCliffStyle({ minSlope: 40, depth: 2, ...spec });
  const [dressing] = await dressTerrain(field, { layout: [{ style }], ...options });
  return { style, ...dressing, mesh: dressing?.meshes[0]?.mesh };
}

export function digestOf({ mesh, rocks }) {
  return [...Object.values(mesh), rocks]
    .reduce((hash, values) => hash.update(values), createHash('sha1'))
    .digest('hex');
}

export const along = (point, direction, distance) => point.map((value, axis) => value + distance * direction[axis]);

export const pointsOf = ({ positions }) =>
  Array.from({ length: positions.length / 3 }, (_, at) => [...positions.subarray(3 * at, 3 * at + 3)]);

const RUN_INDICES = 3 * 128;

/** Casts rays with three.js. `outermost` gives what is seen from `reach` metres out along a normal, and how high it is. */
export function probe({ positions, indices, uvs }) {
  const position = new BufferAttribute(positions, 3);
  const material = new MeshBasicMaterial({ side: DoubleSide });
  // In short runs, each with its own bounds, so that a ray skips most of the triangles.
  const runs = Array.from({ length: Math.ceil(indices.length / RUN_INDICES) }, (_, run) => {
    const own = indices.subarray(run * RUN_INDICES, (run + 1) * RUN_INDICES);
    const geometry = new BufferGeometry().setAttribute('position', position).setIndex(new BufferAttribute(own, 1));
    if (uvs) geometry.setAttribute('uv', new BufferAttribute(uvs, 2));
    const corners = Array.from(own, (vertex) => new Vector3().fromBufferAttribute(position, vertex));
    geometry.boundingSphere = new Sphere().setFromPoints(corners);
    return new Mesh(geometry, material);
  });
  return function outermost(point, normal, reach = 6) {
    const direction = new Vector3(...normal).normalize().negate();
    const eye = new Vector3(...point).addScaledVector(direction, -reach);
    const [hit] = new Raycaster(eye, direction, 0, reach).intersectObjects(runs);
    return (
      hit && { height: reach - hit.distance, uv: hit.uv?.toArray(), fromBehind: hit.face.normal.dot(direction) > 0 }
    );
  };
}

export const share = (items, holds) => items.filter(holds).length / items.length;
