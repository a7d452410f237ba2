import type { VertexProgram } from '../../../components/deformer.js';
import { Bindings, pipelineLayout, slot } from '../../../engine/gpu/bindings.js';
import { STAGE } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { pipelineVariant } from '../../../engine/gpu/passes.js';
import { BAKED, BLENDED_MOTION, DEPTH, RADIANCE, SURFACE } from '../targets.js';
import { VIEW } from '../view.js';
import { ATTRIBUTES, type Geometry, type GeometryLevel, hasAttribute, POSITIONS_ONLY } from './geometry.js';
import type { GpuMaterial } from './materials.js';
import {
  CUT_OUT_SHADOW_WGSL,
  DEPTH_ONLY_WGSL,
  ITEM_LOCATION,
  instanceStride,
  meshWgsl,
  OPAQUE_WGSL,
  vertexInputWgsl,
} from './mesh.wgsl.js';
import { BLENDING_BINDINGS, BLENDING_WGSL, RECORDING_BINDINGS, RECORDING_WGSL } from './oit.wgsl.js';
import type { Program } from './program.js';

/** What is blended is drawn twice: `layers` records it, and `blended` shades it. */
const PHASE_NAMES = ['shadow', 'opaque', 'layers', 'blended'] as const;
type Phase = (typeof PHASE_NAMES)[number];

/** How a draw differs from the plainest, as bits. */
export const VARIANT = { mirrored: 1, fading: 2, instanced: 4 } as const;

const SCENE_BINDINGS = new Bindings(
  'scene',
  {
    view: slot.uniform(VIEW),
    objects: slot.read('array<Object>'),
    previousObjects: slot.read('array<Object>'),
    instances: slot.read('array<f32>'),
  },
  STAGE.vertex | STAGE.fragment,
);

// The alpha of radiance holds the distance of what is opaque.
const DIM: GPUBlendState = {
  color: { srcFactor: 'zero', dstFactor: 'one-minus-src-alpha' },
  alpha: { srcFactor: 'zero', dstFactor: 'one' },
};
// Chromium warns on the console if only one of the factors is given.
const SUM: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one' };
const ADD: GPUBlendState = { color: SUM, alpha: SUM };

interface PhaseSetup {
  readonly wgsl: string;
  readonly targets: GPUColorTargetState[];
  readonly depth: Partial<GPUDepthStencilState>;
  /** The third group, in the phases that draw what is blended. */
  readonly bindings?: Bindings;
}

const PHASES: Readonly<Record<Phase, PhaseSetup>> = {
  shadow: { wgsl: CUT_OUT_SHADOW_WGSL, targets: [], depth: { depthBiasSlopeScale: -1.5 } },
  opaque: { wgsl: OPAQUE_WGSL, targets: [{ format: SURFACE.format }, { format: BAKED.format }], depth: {} },
  layers: {
    wgsl: RECORDING_WGSL,
    bindings: RECORDING_BINDINGS,
    targets: [{ format: RADIANCE.format, blend: DIM }],
    depth: { depthWriteEnabled: false },
  },
  blended: {
    wgsl: BLENDING_WGSL,
    bindings: BLENDING_BINDINGS,
    targets: [RADIANCE, BLENDED_MOTION].map(({ format }) => ({ format, blend: ADD })),
    depth: { depthWriteEnabled: false },
  },
};

/** An entry of a list: an entity, and with `VARIANT.instanced`, an instance. */
export const ITEM_BYTES = 8;

/** One draw call, over a run of a list. */
export interface Draw {
  readonly geometry: Geometry;
  readonly material: GpuMaterial;
  readonly variant: number;
  readonly level: GeometryLevel;
  readonly vertexProgram?: VertexProgram;
  readonly first: number;
  /** For an indirect draw, the most that it may have. */
  readonly count: number;
  /** For an indirect draw, where its arguments lie in the list's `buckets`. */
  readonly bucket?: number;
}

/** Draws that share their buffers. Either all are indirect, or none is. */
export interface DrawList {
  readonly draws: readonly Draw[];
  readonly list: GPUBuffer;
  readonly buckets?: GPUBuffer;
  readonly resources: Readonly<Record<'view' | 'objects' | 'previousObjects' | 'instances', GPUBuffer>>;
}

/** Draws what a phase takes of some lists, and ends the pass. It skips whatever is set already. */
export function drawLists(gpu: Gpu, pass: GPURenderPassEncoder, phase: Phase, lists: readonly DrawList[]): void {
  let boundPipeline: GPURenderPipeline | undefined;
  let boundMaterial: GpuMaterial | undefined;
  let boundGeometry: Geometry | undefined;
  let boundAttributes = 0;
  for (const { draws, list, buckets, resources } of lists) {
    const taken = draws.filter(({ material }) => takes(phase, material.program));
    if (taken.length === 0) continue;
    pass.setBindGroup(0, SCENE_BINDINGS.group(gpu, resources));
    if (!buckets) pass.setVertexBuffer(0, list);
    for (const { geometry, material, variant, level, vertexProgram, first, count, bucket = 0 } of taken) {
      const depthOnly =
        phase === 'shadow' && material.program.alphaMode !== 'mask' && !material.program.hasVertexFunction;
      const program = depthOnly ? undefined : material.program;
      const attributes = depthOnly ? POSITIONS_ONLY : geometry.attributes;
      const used = phase === 'shadow' ? variant & VARIANT.instanced : variant;
      const stride = instanceStride(material.program);
      const key =
        (stride << 12) | (attributes << 6) | (vertexProgram ? 32 : 0) | (used << 2) | PHASE_NAMES.indexOf(phase);
      const pipeline = pipelineVariant(gpu, program ?? drawLists, key, () =>
        createPipeline(gpu, { phase, program, vertexProgram, attributes, variant: used, stride }),
      );
      if (pipeline !== boundPipeline) pass.setPipeline(pipeline);
      boundPipeline = pipeline;
      if (program && material !== boundMaterial) {
        pass.setBindGroup(1, material.group());
        boundMaterial = material;
      }
      if (vertexProgram) {
        pass.setBindGroup(groupsOf(phase, program).length, vertexProgram.group());
        // Without a material, that took the material's place.
        if (!program) boundMaterial = undefined;
      }
      if (geometry !== boundGeometry || attributes !== boundAttributes) geometry.bind(pass, attributes);
      boundGeometry = geometry;
      boundAttributes = attributes;
      if (buckets) {
        // An indirect draw cannot have a first instance without an optional feature.
        pass.setVertexBuffer(0, list, first * ITEM_BYTES, count * ITEM_BYTES);
        pass.drawIndexedIndirect(buckets, bucket);
      } else pass.drawIndexed(level.indexCount, count, level.firstIndex, level.baseVertex, first);
    }
    gpu.drawCalls += taken.length;
  }
  pass.end();
}

/** An additive material hides nothing, so it is not recorded as a layer. */
function takes(phase: Phase, { blended, alphaMode }: Program): boolean {
  return phase === 'layers' ? blended && alphaMode !== 'additive' : blended === (phase === 'blended');
}

interface PipelineChoice {
  readonly phase: Phase;
  readonly program: Program | undefined;
  readonly vertexProgram: VertexProgram | undefined;
  readonly attributes: number;
  readonly variant: number;
  readonly stride: number;
}

/** A vertex program's group follows these. */
function groupsOf(phase: Phase, program: Program | undefined): Bindings[] {
  return [SCENE_BINDINGS, program?.bindings, PHASES[phase].bindings].filter((group) => group !== undefined);
}

function createPipeline(
  gpu: Gpu,
  { phase, program, vertexProgram, attributes, variant, stride }: PipelineChoice,
): GPURenderPipeline {
  const { wgsl, targets, depth } = PHASES[phase];
  const label = `${program?.label ?? 'solid'} (${phase})`;
  const instanced = (variant & VARIANT.instanced) !== 0;
  const own = program ? program.wgsl + program.bindings.wgsl(1) + meshWgsl(program) + wgsl : DEPTH_ONLY_WGSL;
  const groups = groupsOf(phase, program);
  const deforming = vertexProgram ? vertexProgram.bindings.wgsl(groups.length) + vertexProgram.wgsl : '';
  if (vertexProgram) groups.push(vertexProgram.bindings);
  const module = gpu.shader(
    label,
    own + SCENE_BINDINGS.wgsl(0) + vertexInputWgsl(attributes, instanced, deforming, stride),
  );
  const mode = program?.alphaMode;
  const constants = {
    CUT_OUT: Number(mode === 'mask'),
    FADING: Number((variant & VARIANT.fading) !== 0),
    ...(phase === 'blended' && {
      ADDITIVE: Number(mode === 'additive'),
      PREMULTIPLIED: Number(mode === 'premultiplied'),
    }),
  };
  return gpu.device.createRenderPipeline({
    label,
    layout: pipelineLayout(gpu, label, groups),
    vertex: { module, buffers: vertexLayouts(attributes) },
    fragment: phase !== 'shadow' || mode === 'mask' ? { module, targets, constants } : undefined,
    primitive: {
      // Both sides cast shadows, since terrain has only one.
      cullMode: phase === 'shadow' || program?.doubleSided ? 'none' : 'back',
      frontFace: variant & VARIANT.mirrored ? 'cw' : 'ccw',
    },
    depthStencil: { format: DEPTH.format, depthWriteEnabled: true, depthCompare: 'greater-equal', ...depth },
  });
}

function vertexLayouts(attributes: number): GPUVertexBufferLayout[] {
  const layout = (shaderLocation: number, format: string, words: number): GPUVertexBufferLayout => ({
    arrayStride: 4 * words,
    attributes: [{ shaderLocation, offset: 0, format: format as GPUVertexFormat }],
  });
  return [
    { ...layout(ITEM_LOCATION, 'uint32x2', 2), stepMode: 'instance' },
    ...ATTRIBUTES.flatMap(({ width }, location) =>
      hasAttribute(attributes, location) ? layout(location, `float32x${width}`, width) : [],
    ),
  ];
}
