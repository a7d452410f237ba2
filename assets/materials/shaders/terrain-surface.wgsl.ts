import { MAX_SLOPE } from '../artist-textures.js';
import type { RockLook, TerrainPalette } from '../looks.js';
import { vec3Of } from './common.wgsl.js';
import { rockWgsl } from './rock.wgsl.js';
import { WET_WGSL } from './wet.wgsl.js';

// Beyond what rock binds, parameters[1] is the height range. The first UV set is hidden sky and hollowness.

const builtInGround = (palette: TerrainPalette): string => /* wgsl */ `
const LAND_SOIL = ${vec3Of(palette.soil)};
const LAND_SCREE = ${vec3Of(palette.scree)};
const LAND_LUSH_GRASS = ${vec3Of(palette.grass[0])};
const LAND_DRY_GRASS = ${vec3Of(palette.grass[1])};
const LAND_SHRUBS = ${vec3Of(palette.shrubs)};
const LAND_GRASS_COVER: f32 = ${palette.grassCover};
const LAND_GRASS_LINE: f32 = ${palette.grassLine};
const LAND_RUBBLE_REPEATS = vec2f(21.0, 13.0);
const LAND_GRAVEL_REPEATS = vec2f(283.0, -97.0);

fn landGround(input: SurfaceInput, site: LandSite, patches: vec4f) -> LandDetail {
  let plan = landPlan(site.at, site.stepX, site.stepY);
  let rubble = landSignedAt(texture1, landTurned(plan, LAND_RUBBLE_REPEATS), 1.0);
  let steepness = 1.0 - site.normal.y;
  let scree = smoothstep(0.02, 0.11, steepness + 0.03 * patches.x);
  let stony = mix(0.55, 1.0, scree) * (1.0 - 0.3 * site.nearness);
  var detail = vec4f(landUnturned(rubble.xy, LAND_RUBBLE_REPEATS), rubble.zw) * stony;
  if (site.nearness > 0.0) {
    let gravel = landSignedAt(texture1, landTurned(plan, LAND_GRAVEL_REPEATS), 1.0);
    let strength = site.nearness * max(scree, 0.5 + 0.5 * smoothstep(-0.2, 0.4, patches.x));
    detail += vec4f(landUnturned(gravel.xy, LAND_GRAVEL_REPEATS), gravel.zw) * strength;
  }
  let bare = mix(LAND_SOIL, mix(LAND_SCREE, site.bedColor, 0.4), scree) * (1.0 + 0.22 * patches.x + 0.15 * site.broad.x);

  let altitude = (input.position.y - parameters[1].x) / (parameters[1].y - parameters[1].x);
  let flooded = 1.0 - smoothstep(0.8, 2.0, landAboveWater(input));
  let hardship = smoothstep(0.45, 1.3, altitude / max(LAND_GRASS_LINE, 1e-3)) + smoothstep(0.08, 0.36, steepness) + 0.5 * scree * saturate(input.uv.y) + flooded;
  let luck = 0.3 * patches.x + 0.25 * site.broad.x + 0.2 * rubble.w - 0.15 * detail.w;
  let grassy = smoothstep(0.42, 0.62, LAND_GRASS_COVER * (1.0 - hardship) + luck);
  let grass = mix(LAND_LUSH_GRASS, LAND_DRY_GRASS, saturate(0.25 + 0.6 * hardship + 0.5 * site.broad.y - 0.5 * patches.x));
  // Painted shrubs give far slopes their scale. Up close they would show as flat spots.
  let shrubs = saturate(1.5 * patches.w) * smoothstep(-0.45, 0.25, site.broad.x) * (1.0 - site.nearness) * (1.0 - flooded);
  let color = mix(mix(bare, grass, grassy), LAND_SHRUBS, shrubs * max(grassy, 1.0 - LAND_GRASS_COVER * LAND_GRASS_COVER));
  return LandDetail(color * (1.0 + 0.6 * detail.z), 0.8 * detail.xy, detail.w, grassy);
}
`;

/** Floods strip the soil from level ground near open water. */
const PAVEMENT = /* wgsl */ `
const LAND_SILT = vec3f(0.17, 0.16, 0.14);
const LAND_PAVEMENT_REPEATS = vec2f(43.0, 22.0);

fn landPaved(input: SurfaceInput, site: LandSite, patches: vec4f, ground: LandDetail) -> LandDetail {
  let swept = 1.1 - 0.45 * landAboveWater(input) + 0.9 * patches.y - 30.0 * (1.0 - site.normal.y);
  if (swept <= -0.4) {
    return ground;
  }
  let slab = landSignedAt(texture3, landTurned(landPlan(site.at, site.stepX, site.stepY), LAND_PAVEMENT_REPEATS), 1.0);
  // Sand and gravel fill the low parts first.
  let bare = smoothstep(0.0, 0.1, min(swept, 0.5) + 0.4 * slab.w);
  let color = mix(mix(LAND_USUAL_BED, LAND_SCREE, 0.5), LAND_SILT, 0.45) * (1.0 + 0.7 * slab.z + 0.3 * ground.height);
  let slope = 0.9 * landUnturned(slab.xy, LAND_PAVEMENT_REPEATS) + 0.2 * ground.slope;
  let height = mix(ground.height, 1.6 * slab.w + 0.2 * ground.height, bare);
  return LandDetail(mix(ground.color, color, bare), mix(ground.slope, slope, bare), height, ground.plants * (1.0 - bare));
}
`;

const ARTIST_GROUND = /* wgsl */ `
fn landGround(input: SurfaceInput, site: LandSite, patches: vec4f) -> LandDetail {
  let plan = landPlan(site.at, site.stepX, site.stepY);
  let color = landColorAt(texture1, plan, parameters[0].w).rgb;
  let slope = ${MAX_SLOPE}.0 * landSignedAt(texture3, plan, parameters[0].w).zw;
  return LandDetail(color * (1.0 + 0.15 * patches.x + 0.1 * site.broad.x), slope, 0.0, 0.0);
}
`;

interface TerrainShader {
  readonly palette: TerrainPalette;
  readonly look: RockLook;
  readonly texturedRock: boolean;
  readonly texturedGround: boolean;
  readonly paved: boolean;
}

export const terrainSurfaceWgsl = ({
  palette,
  look,
  texturedRock,
  texturedGround,
  paved,
}: TerrainShader): string => /* wgsl */ `
${rockWgsl(look, texturedRock)}
${WET_WGSL}
${texturedGround ? ARTIST_GROUND : builtInGround(palette)}
${paved ? PAVEMENT : ''}
const LAND_PATCH_REPEATS = vec2f(5.0, -3.0);
// Bare rock takes over between these cosines of the slope, which are about 37 and 45 degrees.
const LAND_LOOSE_COSINE = 0.8;
const LAND_ROCK_COSINE = 0.71;

fn surface(input: SurfaceInput, base: Surface) -> Surface {
  let site = landSite(input);
  let patches = landSignedAt(texture2, landTurned(landPlan(site.at, site.stepX, site.stepY), LAND_PATCH_REPEATS), 1.0);
  let hollowness = input.uv.y;
  // Debris gathers in hollows and slides off ridges.
  let cosine = input.normal.y + 0.05 * patches.x + 0.035 * hollowness;
  let rocky = 1.0 - smoothstep(LAND_ROCK_COSINE, LAND_LOOSE_COSINE, cosine);
  var layer: LandLayer;
  if (rocky < 1.0) {
    var ground = landGround(input, site, patches);
    ${paved ? 'ground = landPaved(input, site, patches, ground);' : ''}
    layer = LandLayer(ground.color, vec3f(ground.slope.x, 0.0, ground.slope.y), ground.height, ground.plants);
  }
  if (rocky > 0.0) {
    let rock = landRock(site);
    // Whichever layer stands higher wins, so the border is ragged instead of blurred.
    let share = smoothstep(0.25, 0.75, rocky + 3.0 * rocky * (1.0 - rocky) * (rock.height - layer.height));
    layer.color = mix(layer.color, rock.color, share);
    layer.bump = mix(layer.bump, rock.bump, share);
    layer.height = mix(layer.height, rock.height, share);
    layer.plants *= 1.0 - share;
  }
  var finished = landFinish(input, base, layer, landDampness(input, site, hollowness), landPuddleDepth(input, patches, layer.height));
  finished.occlusion *= 1.0 - input.uv.x;
  return finished;
}
`;
