const pointAt = (values, index) => [values[3 * index], values[3 * index + 1], values[3 * index + 2]];

/** Each triangle's corners, its vertex normals, and its own normal with a length of its area. */
export function facetsOf({ positions, normals, indices }) {
  return Array.from({ length: indices.length / 3 }, (_, triangle) => {
    const vertices = pointAt(indices, triangle);
    const corners = vertices.map((vertex) => pointAt(positions, vertex));
    const [u, v] = [1, 2].map((corner) => corners[corner].map((value, axis) => value - corners[0][axis]));
    const area = [0, 1, 2].map((i) => (u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]) / 2);
    return { corners, area, normals: vertices.map((vertex) => pointAt(normals, vertex)) };
  });
}

export const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);

export const surfaceOf = (mesh) => facetsOf(mesh).reduce((sum, { area }) => sum + Math.hypot(...area), 0);

/** It is right only for a closed mesh that faces outwards. */
export const volumeOf = (mesh) => facetsOf(mesh).reduce((sum, { corners, area }) => sum + dot(corners[0], area) / 3, 0);
