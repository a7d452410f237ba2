// What keeps a biome's rock faces from being smooth and striped where they are far off, or in shade.
import type { RockLook } from '../materials/looks.js';

/** Needs `rockWgsl` and `coverWgsl`. */
export const weatheringWgsl = ({ bedding }: RockLook): string => /* wgsl */ `
const GROUND_BEDDING = ${bedding.toFixed(2)};
// Buttresses are the rock's own image, drawn this large. They show from a pixel of about a quarter of a metre.
const GROUND_BUTTRESS_REPEATS = vec2f(4.0, 3.0) / LAND_TILE;

// Beds that were not laid down level dip and fold, and fade in and out along a wall.
fn groundSiteOf(input: SurfaceInput, steps: mat2x3f, spot: GroundSpot) -> LandSite {
  var folded = input;
  folded.position.y += (1.0 - GROUND_BEDDING) * (dot(spot.world, vec2f(0.3, -0.2)) + 60.0 * spot.wide.z);
  var site = landSiteOf(folded, steps[0], steps[1]);
  site.bedTone = mix(0.3, 0.66 + 0.3 * spot.wide.w, GROUND_BEDDING) * site.bedTone + mix(0.75, 0.1, GROUND_BEDDING) * site.broad.x;
  site.bedColor = landBedColor(site.bedTone);
  return site;
}

fn groundButtress(site: LandSite, along: vec3f, weight: f32) -> vec4f {
  if (weight <= 0.0) { return vec4f(0.0); }
  let plane = mat2x3f(along * GROUND_BUTTRESS_REPEATS.x, -LAND_UP * GROUND_BUTTRESS_REPEATS.y);
  let place = LandPlace(site.at * plane + site.broad.yx * vec2f(0.17, 0.05), site.stepX * plane, site.stepY * plane);
  return weight * landSignedAt(texture0, place, 1.0);
}

// Facets that lean out are darker and ledges are paler, so that a wall has relief under any light.
fn groundWeathered(rock: LandLayer, site: LandSite, pixel: f32) -> LandLayer {
  let amount = smoothstep(0.08, 0.6, pixel) * smoothstep(-0.95, -0.75, -site.normal.y);
  if (amount <= 0.0) { return rock; }
  let share = smoothstep(-0.2, 0.2, abs(site.normal.x) - abs(site.normal.z));
  let onX = groundButtress(site, vec3f(0.0, 0.0, 1.0), amount * share);
  let onZ = groundButtress(site, vec3f(1.0, 0.0, 0.0), amount * (1.0 - share));
  let face = onX + onZ;
  let streaks = amount * smoothstep(0.0, 0.6, face.w + 0.3 * site.broad.y) * (1.0 - site.normal.y * site.normal.y);
  var weathered = rock;
  weathered.color *= max(1.08 + 1.1 * face.z + 0.7 * face.y, 0.3) * mix(vec3f(1.0), LAND_STAIN, 0.85 * streaks);
  weathered.bump += vec3f(onZ.x, -face.y, onX.x) * mix(1.5, 0.8, GROUND_BEDDING);
  weathered.height += 2.0 * (face.z - face.y);
  return weathered;
}
`;
