import { MAX_SLOPE } from '../artist-textures.js';
import type { RockLook } from '../looks.js';
import { COMMON_WGSL, vec3Of } from './common.wgsl.js';

// Rock and terrain bind the same things:
//   texture0 rock, texture1 ground, texture2 broad variation
//   texture3 the slopes of an artist's normal maps, or without an artist's textures, bare bedrock
//   parameters[0] wetness, water level, and the frequencies of an artist's rock and ground

const BUILT_IN_FACE = /* wgsl */ `
const LAND_FACE_FREQUENCY = 13.0 / LAND_TILE;
const LAND_GRAIN_FREQUENCY = 139.0 / LAND_TILE;
const LAND_GRIT_FREQUENCY = 701.0 / LAND_TILE;
const LAND_PANELS = 16.0;
// The share of a panel over which it blends into the next.
const LAND_PANEL_SEAM = 0.12;

fn landPanel(place: LandPlace, panel: f32) -> vec4f {
  let index = panel - LAND_PANELS * floor(panel / LAND_PANELS);
  let slide = fract(0.382 * index * index) / LAND_FACE_FREQUENCY;
  return landSignedAt(texture0, LandPlace(place.at + vec2f(slide, 0.0), place.stepX, place.stepY), LAND_FACE_FREQUENCY);
}

// A long wall is cut into ragged panels that each slide the image sideways, so it does not repeat and its beds run on.
fn landPanelled(site: LandSite, place: LandPlace) -> vec4f {
  let along = place.at.x * (LAND_PANELS / LAND_TILE) + 0.6 * site.broad.x;
  let face = landPanel(place, floor(along));
  let next = smoothstep(1.0 - LAND_PANEL_SEAM, 1.0, fract(along));
  if (next <= 0.0) {
    return face;
  }
  return mix(face, landPanel(place, floor(along) + 1.0), next);
}

fn landFace(site: LandSite, place: LandPlace) -> LandDetail {
  let face = landPanelled(site, place);
  var slope = face.xy;
  var shade = 1.0 + 0.6 * face.z;
  if (site.nearness > 0.0) {
    let grain = landSignedAt(texture0, place, LAND_GRAIN_FREQUENCY);
    // Up close the broad pattern is a blur, and the grain takes over from it.
    slope = slope * (1.0 - 0.55 * site.nearness) + 0.75 * site.nearness * grain.xy;
    shade *= 1.0 + 0.8 * site.nearness * grain.z;
  }
  if (site.closeness > 0.0) {
    let grit = site.closeness * landSignedAt(texture0, place, LAND_GRIT_FREQUENCY);
    slope += 0.6 * grit.xy;
    shade *= 1.0 + 0.7 * grit.z;
  }
  let stained = smoothstep(-0.1, 0.75, face.w + 0.45 * site.broad.x) * (1.0 - site.normal.y * site.normal.y);
  return LandDetail(site.bedColor * shade * mix(vec3f(1.0), LAND_STAIN, stained), slope, face.z, 0.0);
}
`;

const ARTIST_FACE = /* wgsl */ `
fn landFace(site: LandSite, place: LandPlace) -> LandDetail {
  let color = landColorAt(texture0, place, parameters[0].z).rgb;
  let slope = ${MAX_SLOPE}.0 * landSignedAt(texture3, place, parameters[0].z).xy;
  return LandDetail(color * (1.0 + 0.2 * site.bedTone), slope, 0.0, 0.0);
}
`;

/** Defines `landSite` and `landRock`, which terrain and rock share so that a far cliff looks like a near one. */
export const rockWgsl = (look: RockLook, textured: boolean): string => /* wgsl */ `
${COMMON_WGSL}
const LAND_DARK_BED = ${vec3Of(look.beds[0])};
const LAND_USUAL_BED = ${vec3Of(look.beds[1])};
const LAND_PALE_BED = ${vec3Of(look.beds[2])};
const LAND_STAIN = ${vec3Of(look.stain)};
const LAND_COLUMN_METRES = 400.0;
// Fine patterns fade out between these sizes of a pixel, in metres, before their repeats can show.
const LAND_NEAR_PIXEL = 0.06;
const LAND_FAR_PIXEL = 0.3;

// What every layer needs to know of a pixel.
struct LandSite {
  // The tiled position, bent by broad noise so that no pattern repeats along a straight line.
  at: vec3f,
  stepX: vec3f,
  stepY: vec3f,
  normal: vec3f,
  // Two noises, with features of about 200 m and finer.
  broad: vec2f,
  bedTone: f32,
  bedColor: vec3f,
  // From 0 to 1: how much the fine and the finest patterns show.
  nearness: f32,
  closeness: f32,
}

// One projection of one layer.
struct LandDetail {
  color: vec3f,
  slope: vec2f,
  height: f32,
  plants: f32,
}

struct LandLayer {
  color: vec3f,
  // The gradient of the bumps, along the world's axes.
  bump: vec3f,
  // From about -1 in cracks to 1 on stones.
  height: f32,
  // The share that plants cover. They hold no film of water.
  plants: f32,
}

fn landBedColor(tone: f32) -> vec3f {
  return mix(LAND_USUAL_BED, select(LAND_DARK_BED, LAND_PALE_BED, tone > 0.0), saturate(1.2 * abs(tone)));
}

fn landSite(input: SurfaceInput) -> LandSite { return landSiteOf(input, dpdx(input.relative), dpdy(input.relative)); }

fn landSiteOf(input: SurfaceInput, stepX: vec3f, stepY: vec3f) -> LandSite {
  var site: LandSite;
  site.stepX = stepX;
  site.stepY = stepY;
  site.normal = input.normal;
  // Sheared by height, so that the noise also changes up a vertical face.
  let shear = mat3x2f(0.8, 0.6, 0.35, -0.3, -0.6, 0.8);
  let sheared = LandPlace(shear * input.position, shear * site.stepX, shear * site.stepY);
  site.broad = landSignedAt(texture2, sheared, 1.0 / 1130.0).xy;
  site.at = input.tiled + site.broad.y * vec3f(11.0, 3.0, -9.0);
  let section = mat3x2f(0.11, 0.0, 0.0, -1.0, 0.07, 0.0);
  let inSection = LandPlace(section * input.position, section * site.stepX, section * site.stepY);
  site.bedTone = landSignedAt(texture2, inSection, 1.0 / LAND_COLUMN_METRES).z + 0.2 * site.broad.x;
  site.bedColor = landBedColor(site.bedTone);
  let pixel = sqrt(length(site.stepX) * length(site.stepY));
  site.nearness = 1.0 - smoothstep(LAND_NEAR_PIXEL, LAND_FAR_PIXEL, pixel);
  site.closeness = 1.0 - smoothstep(LAND_NEAR_PIXEL, LAND_FAR_PIXEL, 5.0 * pixel);
  return site;
}

${textured ? ARTIST_FACE : BUILT_IN_FACE}

// The rock as projected along one axis. The plane's columns are the world directions of the image's u and v.
fn landProjected(site: LandSite, plane: mat2x3f, weight: f32, sum: LandLayer) -> LandLayer {
  if (weight <= 0.0) {
    return sum;
  }
  let face = landFace(site, LandPlace(site.at * plane, site.stepX * plane, site.stepY * plane));
  return LandLayer(sum.color + weight * face.color, sum.bump + weight * (plane * face.slope), sum.height + weight * face.height, 0.0);
}

// Triplanar. A projection that would stretch gets no weight at all, so most pixels read only one or two.
fn landRock(site: LandSite) -> LandLayer {
  let facing = abs(site.normal);
  var weights = max(facing - 0.72 * max(facing.x, max(facing.y, facing.z)), vec3f(0.0));
  weights /= weights.x + weights.y + weights.z;
  var rock = landProjected(site, mat2x3f(vec3f(0.0, 0.0, 1.0), -LAND_UP), weights.x, LandLayer());
  rock = landProjected(site, mat2x3f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0), weights.y, rock);
  return landProjected(site, mat2x3f(vec3f(1.0, 0.0, 0.0), -LAND_UP), weights.z, rock);
}
`;
