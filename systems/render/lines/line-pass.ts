import { slot } from '../../../engine/gpu/bindings.js';
import { BUFFER } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { GrowingBuffer } from '../../../engine/gpu/growing-buffer.js';
import { BLENDS, DrawPass } from '../../../engine/gpu/passes.js';
import { Struct, Uniforms, type UniformsOf } from '../../../engine/gpu/uniforms.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { CameraFrame } from '../camera-frame.js';
import { SRGB_WGSL } from '../shaders/common.wgsl.js';
import { DEPTH } from '../targets.js';
import { clipMatrix } from '../view.js';

const NAME = 'debug lines';

/** Where each value lies among a segment's numbers. */
export const SEGMENT = { from: 0, width: 3, to: 4, onTop: 7, color: 8, stride: 12 } as const;

interface Lines {
  readonly segments: Float64Array;
  readonly count: number;
}

/** The camera without its jitter, and the size of the screen rather than of the scene's picture. */
const LINE_VIEW = new Struct('LineView', { clipFromRelative: 'mat4x4f', size: 'vec2f', perspective: 'u32' });

const WGSL = /* wgsl */ `${SRGB_WGSL}
struct Segment { start: vec3f, width: f32, end: vec3f, onTop: f32, color: vec4f }

struct Fragment {
  @builtin(position) position: vec4f,
  // Pixels along the line from its start, and pixels across from its middle.
  @location(0) place: vec2f,
  // The uv and the depth of the line's middle. Its whole width is hidden or seen with that, so the ground cannot halve it.
  @location(1) spine: vec3f,
  @location(2) @interpolate(flat) color: vec4f,
  // The length and half the width, in pixels.
  @location(3) @interpolate(flat) shape: vec2f,
}

// Lines are cut this far outside the picture, in halves of its size. Uncut, their ends could lie too far off for floats.
const GUARD = 1.5;
// A line that lies on a surface wins by this share of its distance, or without perspective, of the range of depths.
const DEPTH_BIAS = vec2f(2e-3, 1e-5);

// The shares of the way from a to b between which the line is in lineView.
fn partInSight(a: vec4f, b: vec4f) -> vec2f {
  let planes = array(vec4f(0, 0, -1, 1), vec4f(1, 0, 0, GUARD), vec4f(-1, 0, 0, GUARD), vec4f(0, 1, 0, GUARD), vec4f(0, -1, 0, GUARD));
  var part = vec2f(0.0, 1.0);
  for (var plane = 0; plane < 5; plane++) {
    let inside = vec2f(dot(a, planes[plane]), dot(b, planes[plane]));
    if (all(inside < vec2f(0.0))) { return vec2f(1.0, 0.0); }
    if (inside.x < 0.0) { part.x = max(part.x, inside.x / (inside.x - inside.y)); }
    if (inside.y < 0.0) { part.y = min(part.y, inside.x / (inside.x - inside.y)); }
  }
  return part;
}

// Pixels from the middle of the screen, and depth.
fn projected(clip: vec4f) -> vec3f { return clip.xyz / clip.w * vec3f(0.5 * lineView.size, 1.0); }

// Two triangles make a strip that is a pixel larger than the line on every side.
@vertex fn widen(@builtin(vertex_index) index: u32) -> Fragment {
  let segment = segments[index / 6u];
  let corner = array(0u, 1u, 2u, 2u, 1u, 3u)[index % 6u];
  let a = lineView.clipFromRelative * vec4f(segment.start, 1.0);
  let b = lineView.clipFromRelative * vec4f(segment.end, 1.0);
  let part = partInSight(a, b);
  if (part.x > part.y) { return Fragment(vec4f(0.0, 0.0, 0.0, 1.0), vec2f(), vec3f(), vec4f(), vec2f()); }
  let start = projected(mix(a, b, part.x));
  let end = projected(mix(a, b, part.y));
  let span = distance(start.xy, end.xy);
  let along = select(vec2f(1.0, 0.0), (end.xy - start.xy) / span, span > 1e-4);
  let atEnd = corner > 1u;
  let reach = 0.5 * segment.width + 1.0;
  let place = vec2f(select(-reach, span + reach, atEnd), select(-reach, reach, corner % 2u == 1u));
  let middle = start.xy + along * place.x;
  let pixel = middle + vec2f(-along.y, along.x) * place.y;
  let depth = select(start.z, end.z, atEnd);
  let biased = depth + select(DEPTH_BIAS.y, depth * DEPTH_BIAS.x, lineView.perspective != 0u) + 2.0 * segment.onTop;
  let spine = vec3f(0.5 + middle / lineView.size * vec2f(1.0, -1.0), biased);
  let color = vec4f(toSrgb(saturate(segment.color.rgb)), saturate(segment.color.a));
  return Fragment(vec4f(2.0 * pixel / lineView.size, 0.0, 1.0), place, spine, color, vec2f(span, 0.5 * segment.width));
}

// The scene's depth is jittered, and slopes within a pixel. Against the farthest of four, a line on a surface keeps still.
fn sceneDepth(uv: vec2f) -> f32 {
  let size = vec2i(textureDimensions(depths));
  let middle = vec2i(uv * vec2f(size));
  var farthest = 1.0;
  for (var corner = 0; corner < 4; corner++) {
    let texel = middle + 2 * vec2i(corner % 2, corner / 2) - 1;
    farthest = min(farthest, textureLoad(depths, clamp(texel, vec2i(0), size - 1), 0));
  }
  return farthest;
}

@fragment fn main(fragment: Fragment) -> @location(0) vec4f {
  let beyondEnds = max(max(-fragment.place.x, fragment.place.x - fragment.shape.x), 0.0);
  let covered = saturate(fragment.shape.y + 0.5 - length(vec2f(beyondEnds, fragment.place.y)));
  let seen = fragment.spine.z >= sceneDepth(fragment.spine.xy);
  return vec4f(fragment.color.rgb, fragment.color.a * covered * f32(seen));
}
`;

const LINES = new DrawPass({
  name: NAME,
  slots: { lineView: slot.uniform(LINE_VIEW), segments: slot.read('array<Segment>'), depths: slot.texture('depth') },
  wgsl: WGSL,
  blend: BLENDS.blend,
});

/** Draws debug lines over the finished picture, so that they are sharp at any render scale and enter no history. */
export class LinePass {
  readonly #lineView: UniformsOf<typeof LINE_VIEW>;
  readonly #segments: GrowingBuffer;
  #relative = new Float32Array(0);

  constructor(gpu: Gpu) {
    this.#lineView = new Uniforms(gpu, LINE_VIEW);
    this.#segments = new GrowingBuffer(gpu, NAME, BUFFER.storage);
  }

  run(frame: CameraFrame, lines: Lines): void {
    const { count } = lines;
    const { gpu, area, origin } = frame;
    const { frustum } = frame.view;
    const { perspective } = frustum;
    this.#lineView.set({ clipFromRelative: clipMatrix(frustum, origin), size: [area.width, area.height], perspective });
    const resources = {
      lineView: this.#lineView.upload(),
      segments: this.#upload(lines, origin),
      depths: frame.target(DEPTH).view,
    };
    frame.present((screen) => LINES.draw(gpu, screen, resources, { vertices: 6 * count }));
  }

  #upload({ segments, count }: Lines, origin: Vec3): GPUBuffer {
    if (this.#relative.length < segments.length) this.#relative = new Float32Array(segments.length);
    const relative = this.#relative;
    const length = count * SEGMENT.stride;
    relative.set(segments.subarray(0, length));
    for (let at = 0; at < length; at += SEGMENT.stride) {
      for (let axis = 0; axis < 3; axis++) {
        relative[at + SEGMENT.from + axis] = segments[at + SEGMENT.from + axis] - origin[axis];
        relative[at + SEGMENT.to + axis] = segments[at + SEGMENT.to + axis] - origin[axis];
      }
    }
    return this.#segments.upload(relative, length);
  }
}
