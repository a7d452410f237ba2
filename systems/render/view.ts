import { mat4, vec3 } from 'gl-matrix';
import { SURFACE_TILE_METRES } from '../../assets/geometry/material.js';
import type { Frustum } from '../../components/render-features.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import { Struct, Uniforms, type UniformsOf } from '../../engine/gpu/uniforms.js';
import type { Vec2 } from '../../engine/math/types.js';
import type { GpuMaterial } from './scene/materials.js';

/**
 * A position reaches the GPU as a whole number of cells and a small offset. Subtracting the view's own, cell from cell,
 * is exact however far both are from the world's origin.
 */
export const CELL_METRES = SURFACE_TILE_METRES;

export type { Frustum };

export interface ViewTiming {
  readonly time: number;
  /** Varies the noise. */
  readonly frame?: number;
  /** How far the picture is shifted, in pixels. */
  readonly jitter?: Vec2;
  /** Whether the view's last use was the frame before this one. */
  readonly continues?: boolean;
}

/** The frames after which the jitter of anti-aliasing repeats. */
export const JITTER_FRAMES = 8;

export const VIEW = new Struct('View', {
  clipFromRelative: 'mat4x4f',
  /** Into the previous frame's picture, without its jitter. */
  previousClip: 'mat4x4f',
  spanX: 'vec3f',
  near: 'f32',
  spanY: 'vec3f',
  far: 'f32',
  forward: 'vec3f',
  perspective: 'u32',
  cell: 'vec3i',
  frame: 'u32',
  offset: 'vec3f',
  time: 'f32',
  size: 'vec2f',
  /** As a shift of uv. */
  jitter: 'vec2f',
  previousJitter: 'vec2f',
  /** The metres that a pixel covers: a constant, and a share of the distance. */
  pixelMetres: 'vec2f',
  planes: ['vec4f', 6],
  previousTime: 'f32',
  /** The number of the scene's latest update. */
  update: 'u32',
  /** For a lamp's shadow: the radius of the largest fitting, which is left out. */
  fitting: 'f32',
  /** For a cascade: where its camera is, and the error that the camera allows for each metre of distance. */
  seenFrom: 'vec4f',
});

/** A fitting's centre lies within this of its lamp. */
export const FITTING_OFFSET_METRES = 0.4;

/** Depth is reversed: 1 at the near plane, and 0 at the far one, which with perspective is at infinity. */
export function clipMatrix(frustum: Frustum, from: Readonly<vec3>): Float64Array {
  const { right, up, forward, halfHeight, near, far } = frustum;
  const shift = vec3.subtract([0, 0, 0], from, frustum.origin);
  const row = (axis: Readonly<vec3>, scale: number, constant = 0): number[] => [
    axis[0] * scale,
    axis[1] * scale,
    axis[2] * scale,
    vec3.dot(axis, shift) * scale + constant,
  ];
  const rows = Float64Array.of(
    ...row(right, frustum.height / (frustum.width * halfHeight)),
    ...row(up, 1 / halfHeight),
    ...(frustum.perspective ? row(forward, 0, near) : row(forward, -1 / (far - near), far / (far - near))),
    ...(frustum.perspective ? row(forward, 1) : row(forward, 0, 1)),
  );
  mat4.transpose(rows, rows);
  return rows;
}

const FAR_PLANE = 5;

/** Each plane is a unit normal that points inwards, and a distance. One at infinity has no normal. */
function frustumPlanes(clip: Float64Array, planes: Float64Array): void {
  for (let plane = 0; plane < 6; plane++) {
    const row = plane >> 1;
    const sign = plane % 2 === 0 ? -1 : 1;
    // Depth starts at 0, where x and y start at -w.
    const bound = plane === FAR_PLANE ? 0 : 1;
    const [x, y, z, w] = [0, 4, 8, 12].map((column) => bound * clip[column + 3] + sign * clip[column + row]);
    const length = Math.hypot(x, y, z) || 1;
    planes.set([x / length, y / length, z / length, w / length], 4 * plane);
  }
}

/** A frustum and its uniforms: the camera, a shadow cascade or a probe's face. It is updated once for each submission. */
export class View {
  readonly uniforms: UniformsOf<typeof VIEW>;
  readonly planes = new Float64Array(24);
  #frustum: Frustum | undefined;
  #jitter: Vec2 = [0, 0];
  #time = 0;

  constructor(gpu: Gpu, label: string) {
    this.uniforms = new Uniforms(gpu, VIEW, label);
  }

  get frustum(): Frustum {
    return this.#frustum as Frustum;
  }

  update(
    frustum: Frustum,
    { time, frame = 0, jitter: [jitterX, jitterY] = [0, 0], continues = false }: ViewTiming,
    update = 0,
  ): void {
    const { origin, width, height, halfHeight, perspective } = frustum;
    const jitter: Vec2 = [jitterX / width, jitterY / height];
    const clip = clipMatrix(frustum, origin);
    frustumPlanes(clip, this.planes);
    if (frustum.reach) this.planes.set([...vec3.negate([0, 0, 0], frustum.forward), frustum.reach], 4 * FAR_PLANE);
    for (let column = 0; column < 16; column += 4) {
      clip[column] += 2 * jitter[0] * clip[column + 3];
      clip[column + 1] -= 2 * jitter[1] * clip[column + 3];
    }
    const cell = [0, 1, 2].map((axis) => Math.round(origin[axis] / CELL_METRES));
    const pixel = (2 * halfHeight) / height;
    this.uniforms.set({
      clipFromRelative: clip,
      previousClip: clipMatrix(continues ? this.frustum : frustum, origin),
      spanX: vec3.scale([0, 0, 0], frustum.right, (halfHeight * width) / height),
      spanY: vec3.scale([0, 0, 0], frustum.up, halfHeight),
      forward: frustum.forward,
      near: frustum.near,
      far: frustum.far,
      perspective,
      cell,
      offset: cell.map((whole, axis) => origin[axis] - whole * CELL_METRES),
      frame,
      time,
      previousTime: continues ? this.#time : time,
      size: [width, height],
      jitter,
      previousJitter: continues ? this.#jitter : jitter,
      pixelMetres: perspective ? [0, pixel] : [pixel, 0],
      planes: this.planes,
      update,
    });
    this.uniforms.upload();
    this.#frustum = frustum;
    this.#jitter = jitter;
    this.#time = time;
  }

  /** Whether any of a box may be in sight. `boxes` holds its centre in the world, then its half size, from `at` on. */
  sees(boxes: Float64Array, at: number, _material?: GpuMaterial): boolean {
    const { planes } = this;
    const { origin } = this.frustum;
    const x = boxes[at] - origin[0];
    const y = boxes[at + 1] - origin[1];
    const z = boxes[at + 2] - origin[2];
    const halfX = boxes[at + 3];
    const halfY = boxes[at + 4];
    const halfZ = boxes[at + 5];
    for (let plane = 0; plane < planes.length; plane += 4) {
      const a = planes[plane];
      const b = planes[plane + 1];
      const c = planes[plane + 2];
      const reach = Math.abs(a) * halfX + Math.abs(b) * halfY + Math.abs(c) * halfZ;
      if (!(a * x + b * y + c * z + planes[plane + 3] >= -reach)) return false;
    }
    return true;
  }

  /** How far along the line of sight a box's nearest point lies. */
  distanceTo(boxes: Float64Array, at: number): number {
    const { origin, forward } = this.frustum;
    let distance = 0;
    for (let axis = 0; axis < 3; axis++) {
      distance += (boxes[at + axis] - origin[axis]) * forward[axis] - boxes[at + 3 + axis] * Math.abs(forward[axis]);
    }
    return distance;
  }

  /** The metres that a pixel covers at a distance. */
  pixelMetres(distance: number): number {
    const { halfHeight, height, perspective } = this.frustum;
    return ((2 * halfHeight) / height) * (perspective ? Math.max(distance, 0) : 1);
  }
}
