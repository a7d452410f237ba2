import { vec3 } from 'gl-matrix';
import { isColorWithAlpha } from '../../../assets/geometry/checks.js';
import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import type { Resource } from '../../../engine/ecs/keys.js';
import { ScarpError } from '../../../engine/errors.js';
import type { Vec3, Vec4 } from '../../../engine/math/types.js';
import type { CameraFrame } from '../camera-frame.js';
import { LinePass, SEGMENT } from './line-pass.js';
import { LineOverlay, type Overlay } from './overlay.js';

/** How a debug line looks. */
export interface LineStyle {
  /** Linear r, g, b from 0 to 1, and perhaps opacity. Light, fog and exposure leave it alone. Default: white. */
  readonly color?: Vec3 | Vec4;
  /** In pixels of the picture, at any distance. Default: 2. */
  readonly width?: number;
  /** Whether it shows through what stands in front of it. Default: false. */
  readonly onTop?: boolean;
}

/** Draws lines in world space, for the next frame alone. A piece with an end that is not finite is left out. */
export interface DebugPen {
  line(from: Vec3, to: Vec3, style?: LineStyle): void;
  /** Joins each point to the next. */
  polyline(points: readonly Vec3[], style?: LineStyle): void;
  /** The twelve edges of a box that is aligned to the world's axes. */
  box(min: Vec3, max: Vec3, style?: LineStyle): void;
  /** It lies level unless a `normal` is given. */
  circle(center: Vec3, radius: number, style?: LineStyle & { readonly normal?: Vec3 }): void;
}

const MOST_SEGMENTS = 1_000_000;
const CIRCLE_SEGMENTS = 64;
const WHITE: Vec3 = [1, 1, 1];
const UP: Vec3 = [0, 1, 0];

const STYLE = is.object({
  color: isColorWithAlpha,
  width: is.number({ min: 0 }),
  onTop: is.boolean,
  normal: is.vector(3),
});

/** The segments that wait for the next frame. */
class LineList implements DebugPen {
  count = 0;
  segments = new Float64Array(SEGMENT.stride);
  readonly #overlay: Overlay;

  constructor(overlay: Overlay) {
    this.#overlay = overlay;
    overlay.lines = this;
  }

  draw(frame: CameraFrame): void {
    if (this.count > 0) frame.gpu.cached(LinePass, () => new LinePass(frame.gpu)).run(frame, this);
  }

  line(from: Vec3, to: Vec3, style: LineStyle = {}): void {
    if (!(this.#overlay.recording && Number.isFinite(from[0] + from[1] + from[2] + to[0] + to[1] + to[2]))) return;
    check("A debug line's style", style, STYLE);
    const { color = WHITE, width = 2, onTop = false } = style;
    const at = this.count * SEGMENT.stride;
    if (at === this.segments.length) this.#grow();
    const { segments } = this;
    for (let axis = 0; axis < 3; axis++) {
      segments[at + SEGMENT.from + axis] = from[axis];
      segments[at + SEGMENT.to + axis] = to[axis];
      segments[at + SEGMENT.color + axis] = color[axis];
    }
    segments[at + SEGMENT.color + 3] = color[3] ?? 1;
    segments[at + SEGMENT.width] = width;
    segments[at + SEGMENT.onTop] = Number(onTop);
    this.count++;
  }

  polyline(points: readonly Vec3[], style?: LineStyle): void {
    for (let index = 1; index < points.length; index++) this.line(points[index - 1], points[index], style);
  }

  box(min: Vec3, max: Vec3, style?: LineStyle): void {
    const corner = (bits: number): Vec3 => [
      (bits & 1 ? max : min)[0],
      (bits & 2 ? max : min)[1],
      (bits & 4 ? max : min)[2],
    ];
    for (let bits = 0; bits < 8; bits++) {
      for (let axisBit = 1; axisBit < 8; axisBit *= 2) {
        if (!(bits & axisBit)) this.line(corner(bits), corner(bits | axisBit), style);
      }
    }
  }

  circle(center: Vec3, radius: number, style: Parameters<DebugPen['circle']>[2] = {}): void {
    const { normal = UP } = style;
    const aside: Vec3 = Math.abs(normal[0]) < Math.abs(normal[1]) ? [1, 0, 0] : UP;
    const [first, second]: vec3[] = [
      [0, 0, 0],
      [0, 0, 0],
    ];
    vec3.normalize(first, vec3.cross(first, normal, aside));
    vec3.normalize(second, vec3.cross(second, normal, first));
    const points = Array.from({ length: CIRCLE_SEGMENTS + 1 }, (_, step): Vec3 => {
      const angle = (2 * Math.PI * step) / CIRCLE_SEGMENTS;
      const along = (axis: number): number =>
        center[axis] + radius * (first[axis] * Math.cos(angle) + second[axis] * Math.sin(angle));
      return [along(0), along(1), along(2)];
    });
    this.polyline(points, style);
  }

  #grow(): void {
    if (this.count === MOST_SEGMENTS) {
      // Emptied, so that the frames after this one can run.
      this.count = 0;
      throw new ScarpError('limit', `A frame holds at most ${MOST_SEGMENTS} debug lines.`);
    }
    const grown = new Float64Array(Math.min(2 * this.count, MOST_SEGMENTS) * SEGMENT.stride);
    grown.set(this.segments);
    this.segments = grown;
  }
}

/** Every world has it. With no renderer, its calls do nothing. */
export const DebugLines: Resource<DebugPen> = {
  name: 'DebugLines',
  createFor: (world) => new LineList(world.resource(LineOverlay)),
};
