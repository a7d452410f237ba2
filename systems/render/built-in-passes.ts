// The frame as it is with no plugins. Profiles and stored baselines know these passes by their names.
import type { RenderPass } from '../../components/render-features.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import type { CameraFrame } from './camera-frame.js';
import type { Lighting } from './lighting/lighting.js';
import type { Overlay } from './lines/overlay.js';
import { air, blending, indirect, lamps, liquids, physicalShading } from './on-demand.js';
import { type Pass, PassList } from './pass-list.js';
import { bloom } from './passes/bloom.js';
import { drawDebugView, lightScene } from './passes/deferred.js';
import { denoise } from './passes/denoise.js';
import { drawInstances, drawMeshes } from './passes/gbuffer.js';
import { ssao } from './passes/ssao.js';
import { ssr } from './passes/ssr.js';
import { taa } from './passes/taa.js';
import { toneMap } from './passes/tone-map.js';

/** Only a pass with `probes` is ever given a frame that is no camera's. */
type BuiltInPass = (Pass & { readonly probes: true }) | (RenderPass<CameraFrame> & { readonly probes?: false });

export function createPassList(gpu: Gpu, lighting: Lighting, overlay: Overlay): PassList {
  const first: BuiltInPass[] = [
    { name: 'sky', phase: 'prepare', run: (frame) => lighting.prepare(frame) },
    { name: 'shadows', phase: 'shadows', run: (frame) => lighting.drawShadows(frame) },
    { name: 'lamp shadows', phase: 'shadows', run: (frame) => lighting.drawLampShadows(frame) },
    { name: 'bounce probes', phase: 'shadows', run: (frame) => indirect.module?.updateBouncedLight(frame) },
    { name: 'probe face', phase: 'shadows', run: (frame) => lighting.captureProbes(frame) },
    {
      name: 'surround face',
      phase: 'shadows',
      run: (frame) => indirect.module?.drawSurround(frame),
    },
    { name: 'indirect light', phase: 'gbuffer', probes: true, run: (frame) => indirect.module?.supplyIndirect(frame) },
    { name: 'sun', phase: 'gbuffer', probes: true, run: (frame) => lighting.softenSun(frame) },
    { name: 'lamps', phase: 'gbuffer', probes: true, run: (frame) => lamps.module?.supplyLamps(frame) },
    { name: 'meshes', phase: 'gbuffer', probes: true, run: drawMeshes },
    { name: 'instances', phase: 'gbuffer', probes: true, run: drawInstances },
    { name: 'bounced light', phase: 'lighting', probes: true, run: (frame) => indirect.module?.gatherIndirect(frame) },
    { name: 'reflection rays', phase: 'lighting', run: ssr },
    { name: 'ambient occlusion', phase: 'lighting', run: ssao },
    { name: 'reflection and occlusion filter', phase: 'lighting', run: denoise },
    { name: 'fog', phase: 'lighting', probes: true, run: (frame) => air.module?.supplyAir(frame, lighting.sky) },
    { name: 'lighting', phase: 'lighting', probes: true, run: lightScene },
    {
      name: 'physical materials',
      phase: 'lighting',
      probes: true,
      run: (frame) => physicalShading.module?.drawPhysical(frame),
    },
    { name: 'blended', phase: 'blended', probes: true, run: (frame) => blending.module?.drawBlended(frame) },
    { name: 'debug view', phase: 'hdr', run: drawDebugView },
    { name: 'anti-aliasing', phase: 'hdr', run: taa },
    { name: 'bloom', phase: 'display', run: bloom },
    { name: 'tone map', phase: 'display', run: toneMap },
  ];
  const last: BuiltInPass[] = [
    { name: 'liquids', phase: 'gbuffer', probes: true, run: (frame) => liquids.module?.drawLiquids(frame) },
    { name: 'debug lines', phase: 'display', run: (frame) => overlay.lines?.draw(frame) },
  ];
  return new PassList(gpu, first, last);
}
