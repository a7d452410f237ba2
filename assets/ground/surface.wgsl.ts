// The surface function of a biome's terrain, cliffs and rocks. It binds what rock does, and the ground's own.
import type { RockLook } from '../materials/looks.js';
import { rockWgsl } from '../materials/shaders/rock.wgsl.js';
import { WET_WGSL } from '../materials/shaders/wet.wgsl.js';
import { coverWgsl } from './cover.wgsl.js';
import { MEAN_CODE, STEEPEST_BUMP } from './layout.js';
import { weatheringWgsl } from './weathering.wgsl.js';

/** The land beyond the map has a tile's weights in a texture of its own, and in its colour's alpha, what far trees leave bare. */
const BEYOND_WGSL = /* wgsl */ `
const GROUND_CANOPY = vec3f(0.017, 0.032, 0.012);
var<private> groundOwnSample: vec2f;

fn groundOwnWeights(page: u32) -> vec4f {
  let size = vec2f(textureDimensions(texture3));
  return textureSampleLevel(texture3, groundSampler, (groundOwnSample + vec2f(0.5, 0.5 + f32(page) * size.x)) / size, 0.0);
}

fn groundUnderCanopy(ground: Surface, bare: f32, spot: GroundSpot) -> Surface {
  let share = saturate((1.0 - bare) * (1.2 + 1.5 * bare * (spot.wide.x + spot.patches.x)));
  var covered = ground;
  covered.baseColor = mix(ground.baseColor, GROUND_CANOPY * (1.0 + 0.5 * spot.wide.y + 0.9 * spot.patches.y), share);
  covered.roughness = mix(ground.roughness, 1.0, share);
  return covered;
}
`;

export type GroundSurface = 'terrain' | 'rock' | 'beyond';

export const groundSurfaceWgsl = (look: RockLook, pages: number, kind: GroundSurface): string => /* wgsl */ `
${rockWgsl(look, false)}
${WET_WGSL}
${coverWgsl(pages, kind === 'beyond')}${kind === 'beyond' ? BEYOND_WGSL : ''}
${weatheringWgsl(look)}
const GROUND_IS_ROCK = ${kind === 'rock'};
const GROUND_PER_MEAN = 255.0 / ${MEAN_CODE}.0;
// Noise cuts the ground into patches that each slide a layer's images by another amount. They blend over this share.
const GROUND_SLIDES = 4.0;
const GROUND_SLIDE_SEAM = 0.3;
// At most this many layers are blended over the highest one that covers a pixel whole.
const GROUND_MOST_BLENDED = 3u;

// A layer at one pixel, or several that have been blended.
struct GroundTexel {
  color: vec3f,
  // From about -1 to 1.
  height: f32,
  bump: vec3f,
  roughness: f32,
  drains: f32,
  rock: f32,
}

// The same, as it comes from a layer's images: multiples of its means, and a slope in the plan.
struct GroundPattern { color: vec3f, height: f32, slope: vec2f, roughness: f32 }

// What only rock and its debris need. It is worked out when first asked for.
var<private> groundSite: LandSite;
var<private> groundRock: LandLayer;
var<private> groundKnown: u32;

fn groundShapeOf(shape: vec4f) -> vec4f {
  return vec4f((shape.xy * 255.0 - 128.0) * ${STEEPEST_BUMP / 127}, shape.zw * GROUND_PER_MEAN);
}

fn groundSlid(image: u32, given: LandPlace, slide: f32) -> GroundPattern {
  let place = LandPlace(given.at + fract(slide * vec2f(0.7549, 0.5698)), given.stepX, given.stepY);
  let color = textureSampleGrad(groundColors, repeatSampler, place.at, image, place.stepX, place.stepY);
  let shape = groundShapeOf(textureSampleGrad(groundShapes, repeatSampler, place.at, image, place.stepX, place.stepY));
  let root = color.rgb * GROUND_PER_MEAN;
  return GroundPattern(root * root, (color.a * 255.0 - 128.0) / 127.0, shape.xy, shape.z);
}

// The share of the upper of two things, which shows first where it is the higher. \`band\` is at most 0.5.
fn groundShare(coverage: f32, lead: f32, band: f32) -> f32 {
  return smoothstep(0.5 - band, 0.5 + band, coverage + 1.4 * coverage * (1.0 - coverage) * lead);
}

fn groundMixed(a: GroundPattern, b: GroundPattern, share: f32) -> GroundPattern {
  return GroundPattern(mix(a.color, b.color, share), mix(a.height, b.height, share), mix(a.slope, b.slope, share), mix(a.roughness, b.roughness, share));
}

fn groundNearPattern(image: u32, repeats: vec2f, spot: GroundSpot) -> GroundPattern {
  let place = landTurned(spot.plan, repeats);
  let slide = GROUND_SLIDES * (spot.patches.y + 0.15 * spot.fine.y);
  var pattern = groundSlid(image, place, floor(slide));
  let onward = saturate((fract(slide) - 1.0) / GROUND_SLIDE_SEAM + 1.0);
  if (onward > 0.0) {
    let next = groundSlid(image, place, floor(slide) + 1.0);
    pattern = groundMixed(pattern, next, groundShare(onward, next.height - pattern.height, 0.2));
  }
  pattern.slope = landUnturned(pattern.slope, repeats);
  return pattern;
}

// As the images blur away with distance, larger ones take over.
fn groundPatternOf(layer: u32, spot: GroundSpot) -> GroundPattern {
  let repeats = groundLayers.repeats[layer];
  let image = u32(groundLayers.looks[layer].x);
  let pixels = spot.pixel * length(repeats.xy) / LAND_TILE;
  let nearness = smoothstep(-0.09, -0.03, -pixels);
  let afar = groundLayers.afar[layer];
  let farness = afar.y * smoothstep(0.003, 0.025, pixels) * smoothstep(-1.2, -0.4, -pixels);
  var pattern = GroundPattern(vec3f(1.0), 0.0, vec2f(0.0), 1.0);
  if (nearness > 0.0) { pattern = groundMixed(pattern, groundNearPattern(image, repeats.xy, spot), nearness); }
  if (farness > 0.0) {
    var place = groundWarped(spot);
    place.at += 0.7 * spot.patches.xy;
    let level = groundMipLevel(spot, repeats.zw, f32(textureDimensions(groundShapes).x));
    let shape = groundShapeOf(textureSampleLevel(groundShapes, repeatSampler, landTurned(place, repeats.zw).at, u32(afar.x), level));
    pattern.color *= mix(1.0, shape.w * shape.w, 0.85 * farness);
    pattern.slope += 0.7 * farness * landUnturned(shape.xy, repeats.zw);
    pattern.height += 3.0 * farness * (shape.w - 1.0);
  }
  return pattern;
}

fn groundTexelOf(layer: u32, input: SurfaceInput, steps: mat2x3f, spot: GroundSpot) -> GroundTexel {
  let look = groundLayers.looks[layer];
  var color = groundColorOf(layer, spot);
  let roughness = groundLayers.colors[layer].w;
  let beds = groundLayers.patchColors[layer].w;
  let isBare = GROUND_IS_ROCK && layer == 0u;
  if ((look.x < 0.0 || beds > 0.0 || isBare) && groundKnown == 0u) {
    groundSite = groundSiteOf(input, steps, spot);
    groundKnown = 1u;
  }
  if (look.x < 0.0 || isBare) {
    if (groundKnown < 2u) { groundRock = groundWeathered(landRock(groundSite), groundSite, spot.pixel); }
    groundKnown = 2u;
    let tint = select(vec3f(1.0), color, look.x < 0.0);
    return GroundTexel(groundRock.color * tint, groundRock.height, groundRock.bump, LAND_DRY_ROUGHNESS, 0.0, 1.0);
  }
  if (beds > 0.0) { color *= mix(vec3f(1.0), sqrt(groundSite.bedColor / LAND_USUAL_BED), beds); }
  let pattern = groundPatternOf(layer, spot);
  // Ground rolls between the heightmap's samples too.
  let slope = pattern.slope + groundLayers.afar[layer].y * (0.2 * spot.patches.zx + 0.1 * spot.fine.wz);
  return GroundTexel(color * pattern.color, pattern.height, vec3f(slope.x, 0.0, slope.y), roughness * pattern.roughness, look.y, 0.0);
}

fn groundLaid(below: GroundTexel, above: GroundTexel, coverage: f32, band: f32) -> GroundTexel {
  let share = groundShare(coverage, above.height - below.height, band);
  return GroundTexel(
    mix(below.color, above.color, share),
    mix(below.height, above.height, share),
    mix(below.bump, above.bump, share),
    mix(below.roughness, above.roughness, share),
    mix(below.drains, above.drains, share),
    mix(below.rock, above.rock, share),
  );
}

// Only the layers that show are read: the highest that covers the pixel whole, and those that lie partly over it.
fn groundBlended(input: SurfaceInput, steps: mat2x3f, spot: GroundSpot, marking: GroundMarking) -> GroundTexel {
  const MARKED = 31u;
  let whole = groundLayersOver(0.98) | 1u | select(0u, 1u << MARKED, marking.coverage >= 0.98);
  let lowest = firstLeadingBit(whole);
  var waiting = (groundLayersOver(0.02) | select(0u, 1u << MARKED, marking.coverage > 0.02)) & (0xfffffffeu << lowest);
  while (countOneBits(waiting) > GROUND_MOST_BLENDED) { waiting &= waiting - 1u; }
  waiting |= 1u << lowest;
  var texel: GroundTexel;
  while (waiting != 0u) {
    let bit = firstTrailingBit(waiting);
    waiting &= waiting - 1u;
    let layer = select(bit, marking.layer, bit == MARKED);
    var above = groundTexelOf(layer, input, steps, spot);
    if (bit == MARKED) {
      above.color *= 1.0 - 0.22 * marking.rut;
      above.height -= marking.rut;
      above.bump = above.bump * (1.0 - 0.6 * marking.rut) + vec3f(marking.slope.x, 0.0, marking.slope.y);
    }
    let coverage = select(select(groundCoverageOf(layer), marking.coverage, bit == MARKED), 1.0, bit == lowest);
    let softness = groundLayers.softness[layer / 4u][layer % 4u];
    texel = groundLaid(texel, above, coverage, mix(0.08, 0.5, max(softness * softness, smoothstep(0.02, 0.6, spot.pixel))));
  }
  return texel;
}

fn surface(input: SurfaceInput, base: Surface) -> Surface {
  let steps = mat2x3f(dpdx(input.relative), dpdy(input.relative));
  let spot = groundSpot(input.position.xz, landPlan(input.tiled, steps[0], steps[1]));
  let hollowness = select(input.uv.y, 0.0, GROUND_IS_ROCK);
  ${kind === 'beyond' ? 'groundOwnSample = input.uv2;' : ''}
  // Whatever is loose gathers in hollows and slides off ridges.
  let marking = groundFindCover(spot, input.normal.y + 0.035 * hollowness, GROUND_IS_ROCK);
  let texel = groundBlended(input, steps, spot, marking);

  parameters[0].y = groundWaterLevelAt(spot.world);
  var site: LandSite;
  site.normal = input.normal;
  site.broad = spot.wide.xy;
  let dampness = landDampness(input, site, hollowness);
  // Under water there are no puddles, and nothing glistens.
  let sunk = smoothstep(0.0, 0.3, -landAboveWater(input));
  let puddle = mix(landPuddleDepth(input, 0.6 * (spot.patches + spot.fine), 0.25 * texel.height) - 1.2 * texel.drains, -1.0, sunk);
  var tinted = input;
  tinted.color = mix(vec4f(1.0), input.color, texel.rock);
  var finished = landFinish(tinted, base, LandLayer(texel.color, texel.bump, texel.height, texel.drains), dampness, select(puddle, -1.0, GROUND_IS_ROCK));
  finished.roughness = mix(finished.roughness * texel.roughness / LAND_DRY_ROUGHNESS, texel.roughness, sunk);
  finished.occlusion *= select(1.0 - input.uv.x, 1.0, GROUND_IS_ROCK);
  return ${kind === 'beyond' ? 'groundUnderCanopy(finished, input.color.a, spot)' : 'finished'};
}
`;
