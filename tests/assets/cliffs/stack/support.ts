import { vec3 } from 'gl-matrix';
import { builtInRocks, fieldSurface, STACK_STYLES, stackRocks } from '../../../../assets/cliffs/stack/index.js';
import { INSTANCE } from '../../../../assets/geometry/instances.js';
import { heightAt } from '../../../../assets/terrain/height-field.js';

export const CELL = 4;
export const DEPTH = 2;

export function fieldOf(width, height, heightOf) {
  const heights = Float32Array.from({ length: width * height }, (_, at) =>
    heightOf((at % width) * CELL, Math.floor(at / width) * CELL),
  );
  return { width, height, cellSize: [CELL, CELL], heights };
}

/** A plateau at low x, a face that winds along z, and a gentle apron below it. */
export function escarpment({ degrees = 55, side = 65, rise = 70, winding = 12 } = {}) {
  const slope = Math.tan((degrees * Math.PI) / 180);
  return fieldOf(side, side, (x, z) => {
    const out = x - side * CELL * 0.3 + winding * (Math.sin(z / 23) + 0.3 * Math.sin(z / 7));
    return Math.max(Math.min(rise, rise - out * slope), -0.3 * (out - rise / slope) - Math.max(0, -out));
  });
}

export function gradientAt(field, x, z) {
  const change = (dx, dz) => (heightAt(field, x + dx, z + dz) - heightAt(field, x - dx, z - dz)) / 4;
  return [change(2, 0), change(0, 2)];
}

export function steeperThan40(field) {
  return (x, z) => {
    const [east, south] = gradientAt(field, x, z);
    return Number(east * east + south * south > 0.704);
  };
}

export function settingsOf(name = 'sandstone', changes = {}) {
  return { style: STACK_STYLES[name], rocks: builtInRocks(name), depth: DEPTH, seed: 1, ...changes };
}

export const stackOn = (field, settings) => stackRocks(fieldSurface(field, steeperThan40(field)), settings);

export function rowsOf(instances) {
  return Array.from({ length: instances.length / INSTANCE.stride }, (_, index) => [
    ...instances.subarray(index * INSTANCE.stride, (index + 1) * INSTANCE.stride),
  ]);
}

/** The rocks as a sorted list of exact values, to compare whatever their order. */
export const listed = (...parts) => parts.flatMap(rowsOf).map(String).sort();

export const rotationOf = (row) => row.slice(INSTANCE.rotation, INSTANCE.rotation + 4);

export function verticesOf(row, rocks) {
  const { positions } = rocks.shapes[row[INSTANCE.shape]].levels[0].mesh;
  const [scale, rotation] = [row.slice(INSTANCE.scale), rotationOf(row)];
  return Array.from({ length: positions.length / 3 }, (_, vertex) => {
    const point = [0, 1, 2].map((axis) => positions[3 * vertex + axis] * scale[axis]);
    return vec3.add(point, vec3.transformQuat(point, point, rotation), row);
  });
}

export function spanOf(row, rocks) {
  const points = verticesOf(row, rocks);
  return Math.max(...points.map((point) => vec3.distance(point, points[0])));
}

/** How many rocks have no vertex in the ground, and how many have none out of it. */
export function countUnseated(instances, rocks, isBuried) {
  const all = rowsOf(instances).map((row) => verticesOf(row, rocks));
  return {
    afloat: all.filter((points) => !points.some(isBuried)).length,
    sunk: all.filter((points) => points.every(isBuried)).length,
  };
}

export function under(field) {
  return ([x, y, z]) => y < heightAt(field, x, z);
}
