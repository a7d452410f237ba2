// Light in the air. A surface is seen through haze, then thin fog, and then whatever is lit in froxels: thick fog and volumes.
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { LightPart } from '../lighting/light-parts.js';
import type { SkyLight } from '../lighting/sky.js';
import { Froxels } from './froxels.js';
import { LIT_FOG_SLOTS, LIT_FOG_WGSL } from './lit-fog.wgsl.js';
import { THIN_AIR_SLOTS, THIN_AIR_WGSL, ThinAir } from './thin-air.js';

const { FogVolume, smoothstep } = lent;

/** Height fog goes from thin to lit between these densities, so that a change of weather shows no step. */
const LIT_DENSITY = { none: 5e-4, all: 2e-3 } as const;

const THIN: LightPart = {
  slots: THIN_AIR_SLOTS,
  wgsl: /* wgsl */ `${THIN_AIR_WGSL}
fn fogged(radiance: vec3f, position: vec3f) -> vec3f { return throughThinAir(radiance, position); }
// The sky shows the thin air already.
fn foggedSky(radiance: vec3f, uv: vec2f) -> vec3f { return radiance; }
`,
};

const LIT: LightPart = {
  slots: { ...THIN_AIR_SLOTS, ...LIT_FOG_SLOTS },
  wgsl: /* wgsl */ `${THIN_AIR_WGSL}${LIT_FOG_WGSL}
const SKY_METRES = 1e6;

fn fogged(radiance: vec3f, position: vec3f) -> vec3f { return throughLitFog(throughThinAir(radiance, position), position); }
fn foggedSky(radiance: vec3f, uv: vec2f) -> vec3f { return throughLitFog(radiance, positionAt(uv, SKY_METRES)); }
`,
};

/** Gives a frame the cheapest `fogged` that shows its air. It needs the depth of what is opaque. */
export function supplyAir(frame: Frame, sky: SkyLight): void {
  const { fog, fogBase, fogHeight, aerialPerspective } = frame.settings;
  const density = fog && fog * Math.exp((fogBase - frame.origin[1]) / fogHeight);
  const litShare = smoothstep(LIT_DENSITY.none, LIT_DENSITY.all, Math.max(fog, density));
  const hazeScale = fog > 0 && sky.followsSun ? aerialPerspective : 0;
  const isLit = litShare > 0 || frame.scene.world.query(FogVolume).length > 0;
  const mayBeSheltered = fog > 0 && frame.supplied.indirect;
  if (!(isLit || hazeScale > 0 || mayBeSheltered)) return;
  frame.supply('air', THIN, frame.keep(ThinAir).update(sky, hazeScale, litShare));
  if (isLit) frame.supply('air', LIT, frame.keep(Froxels).update(sky, litShare > 0 ? density : undefined));
}
