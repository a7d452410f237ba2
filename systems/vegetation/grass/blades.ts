// Draws the tufts into the G-buffer. A blade's shape follows from its tuft and its number, so there are no meshes.
import { GRASS_FORMS } from '../../../assets/ground/schema.js';
import { LEAF_FINISH } from '../../../assets/plants/plant.wgsl.js';
import type { Shader } from '../../../components/render-features.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { BLADE_LEVELS, bladeVerticesOf, GRASS, TUFT_BLADES, TUFT_WGSL } from './layout.js';

const SLOTS = { grass: slot.uniform(GRASS), tufts: slot.read('array<Tuft>') };

const bladeShader = (segments: number, level: number): Shader<typeof SLOTS> => ({
  reads: ['view'],
  slots: SLOTS,
  primitive: { topology: segments === 1 ? 'triangle-list' : 'triangle-strip' },
  wgsl: /* wgsl */ `${TUFT_WGSL}
const SEGMENTS = ${segments}u;
const BLADE_VERTICES = ${bladeVerticesOf(segments)}u;
const DAISY = ${GRASS_FORMS.indexOf('daisy')}.0;
const UP = vec3f(0.0, 1.0, 0.0);
// Halves, in metres: of a blade's width, a flat flower's, and a tall head's width and length.
const BLADE_METRES = 0.0058;
const DAISY_METRES = 0.016;
const SPIKE_METRES = vec2f(0.0065, 0.05);
// What a dead blade's colour is, for each unit of the living ones' green.
const STRAW = vec3f(2.3, 1.75, 0.7);
const DEAD_SHARE = 0.07;
const STEM = vec3f(0.08, 0.13, 0.025);
const POLLEN = vec3f(0.6, 0.36, 0.02);

struct Blade {
  @builtin(position) clip: vec4f,
  @location(0) previousClip: vec4f,
  @location(1) normal: vec3f,
  // With the share of the sky that reaches it.
  @location(2) color: vec4f,
  @location(3) groundNormal: vec3f,
  // From the middle of a flat flower, in radii. It is far out on anything else.
  @location(4) inFlower: vec2f,
  @location(5) @interpolate(flat, either) metallic: f32,
}

// An arc whose length stays about 1 however far it leans.
fn alongBlade(lean: vec2f, share: f32) -> vec3f {
  let bent = lean * mix(0.35, 1.0, share);
  return share * normalize(vec3f(bent.x, 1.0, bent.y));
}

fn flutterAt(time: f32, luck: vec4f) -> vec2f {
  return 0.16 * min(grass.wind.z, 1.2) * sin(time * mix(vec2f(2.5, 3.3), vec2f(5.0, 6.1), luck.zw) + 2.0 * PI * luck.xy);
}

@vertex fn blade(@builtin(vertex_index) index: u32) -> Blade {
  let tuft = tufts[u32(dot(grass.room, vec3i(${Number(level > 0)}, ${Number(level > 1)}, 0))) + index / (${TUFT_BLADES}u * BLADE_VERTICES)];
  let number = index / BLADE_VERTICES % ${TUFT_BLADES}u;
  let corner = select(clamp(index % BLADE_VERTICES, 1u, BLADE_VERTICES - 2u) - 1u, index % 3u, SEGMENTS == 1u);
  let share = f32(corner / 2u) / f32(SEGMENTS);
  let side = f32(corner & 1u) * 2.0 - 1.0;

  // A flower's last four blades are two stems and their heads, and the others are its leaves.
  let look = grass.looks[tuft.kind];
  let isStalk = look.w > 0.0 && number >= 4u;
  let isHead = isStalk && number >= 6u;
  let seed = tuft.seed + 7919u * (number - select(0u, 2u, isHead) + 2u);
  let luck = grassRandom(seed);
  let more = grassRandom(seed + 1u);
  let distance = length(tuft.root);
  let widening = max(1.0, 1.25 * distance / grass.near);
  let farness = smoothstep(-0.8, 2.6, log2(distance / grass.near));

  let outward = vec2f(cos(2.0 * PI * luck.x), sin(2.0 * PI * luck.x));
  let offset = outward * sqrt(luck.y) * grass.spacing * 0.8 * widening;
  let root = tuft.root + vec3f(offset.x, dot(offset, tuft.slope) - 0.02, offset.y);
  let tallness = select(mix(0.45, 1.0, luck.z) * select(1.0, 0.6, look.w > 0.0), mix(0.8, 1.0, luck.z), isStalk);
  let height = tuft.height * tallness * mix(0.3, 1.0, tuft.presence);
  let heading = normalize(outward + 1.6 * (more.xy - 0.5));
  let droop = heading * mix(0.12, select(1.5, 0.3, isStalk), luck.w * luck.w);
  let lean = droop + tuft.lean.xy + flutterAt(view.time, more);
  let along = select(share, 1.0, isHead);
  var position = root + height * alongBlade(lean, along);
  let before = root + height * alongBlade(droop + tuft.lean.zw + flutterAt(view.previousTime, more), along) - position;

  // Far blades turn to the camera, since one that is seen edge on is wasted.
  let toCamera = towardsCamera(root);
  let facing = unitOr(cross(UP, toCamera), vec3f(1.0, 0.0, 0.0));
  let own = vec3f(-heading.y, 0.0, heading.x);
  let across = normalize(mix(own * select(-1.0, 1.0, dot(own, facing) > 0.0), facing, select(0.2 + 0.8 * farness, 1.0, isStalk)));
  let tangent = normalize(alongBlade(lean, along + 0.1) - alongBlade(lean, along));
  let groundNormal = normalize(vec3f(-tuft.slope.x, 1.0, -tuft.slope.y));
  var normal = cross(across, tangent);
  normal = normal * sign(dot(normal, toCamera)) + 0.5 * side * across;

  let living = select(select(look.rgb, tuft.color, look.r < 0.0), mix(tuft.color, STEM, 0.4), look.w > 0.0);
  var color = mix(living, STRAW * living.g, select(0.15 * share * more.w, 0.7, more.z < DEAD_SHARE) * (1.0 - farness));
  color *= mix(mix(0.5, 1.22, share) * mix(0.8, 1.2, more.w), mix(0.9, 1.1, share), farness);
  var sky = mix(mix(0.4, 1.0, share), 1.0, farness);
  var inFlower = vec2f(9.0);
  if (isHead) {
    let isDaisy = look.w == DAISY;
    let size = select(SPIKE_METRES, vec2f(DAISY_METRES), isDaisy) * mix(0.75, 1.25, more.w) * pow(widening, 0.6) * tuft.presence;
    let axis = select(tangent, normalize(cross(normalize(UP + 0.8 * toCamera), across)), isDaisy);
    let outline = vec2f(side * select(0.6, 1.0, share > 0.0 || SEGMENTS == 1u) * step(share, 0.9), min(2.2 * share - 0.9, 1.0));
    position += across * (size.x * outline.x) + axis * (size.y * outline.y);
    color = mix(look.rgb, STEM, select(0.6 - 0.6 * share, 0.0, isDaisy)) * mix(0.7, 1.0, more.z);
    normal = UP;
    sky = 1.0;
    inFlower = select(inFlower, outline, isDaisy && SEGMENTS > 1u);
  } else {
    let width = max(BLADE_METRES * widening * select(mix(0.7, 1.3, more.y), 0.35, isStalk), 0.3 * pixelMetres(distance));
    position += across * (side * width * tuft.presence * select(1.0 - share * share, 1.0 - 0.5 * share, isStalk));
  }
  // Far grass is lit as the ground is, so that its end does not show.
  let lit = normalize(groundNormal + normal * mix(0.75, 0.1, farness));
  // So fewer and fewer blades pass light, which a leaf's finish asks for.
  let metallic = select(${LEAF_FINISH.leaf}.0 / 255.0, 0.0, more.x < farness);
  return Blade(clipOf(position), view.previousClip * vec4f(position + before, 1.0), lit, vec4f(color, sky), groundNormal, inFlower, metallic);
}

@fragment fn main(blade: Blade) -> GBufferOutput {
  let color = mix(POLLEN, blade.color.rgb, smoothstep(0.25, 0.4, length(blade.inFlower)));
  let texel = Texel(normalize(blade.normal), normalize(blade.groundNormal), saturate(color), ${LEAF_FINISH.roughness}.0 / 255.0, blade.metallic, blade.color.a);
  return gbufferOutput(texel, vec3f(0.0), motionFrom(blade.previousClip, blade.clip.xy / view.size));
}
`,
});

export const BLADE_SHADERS = BLADE_LEVELS.map(({ segments }, level) => bladeShader(segments, level));
