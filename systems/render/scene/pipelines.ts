import type { VertexProgram } from '../../../components/deformer.js';
import { Bindings, pipelineLayout, slot } from '../../../engine/gpu/bindings.js';
import { STAGE } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { pipelineVariant } from '../../../engine/gpu/passes.js';
import { BAKED, BLENDED_MOTION, DEPTH, RADIANCE, SURFACE } from '../targets.js';
import { VIEW } from '../view.js';
import { ATTRIBUTES, type Geometry, hasAttribute, POSITIONS_ONLY } from './geometry.js';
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

export const SCENE_BINDINGS = new Bindings(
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

/** Sets the pipeline, material and vertices for draws in one render pass, and skips what is set already. */
export class DrawEncoder {
  readonly pass: GPURenderPassEncoder;
  readonly phase: Phase;
  readonly #gpu: Gpu;
  #pipeline: GPURenderPipeline | undefined;
  #material: GpuMaterial | undefined;

  constructor(gpu: Gpu, pass: GPURenderPassEncoder, phase: Phase) {
    this.#gpu = gpu;
    this.pass = pass;
    this.phase = phase;
  }

  /** Whether this phase draws a material. An additive one hides nothing, so it is not recorded as a layer. */
  draws({ program }: GpuMaterial): boolean {
    if (this.phase === 'layers') return program.blended && program.alphaMode !== 'additive';
    return program.blended === (this.phase === 'blended');
  }

  prepare(geometry: Geometry, material: GpuMaterial, variant: number, vertexProgram?: VertexProgram): void {
    const { pass, phase } = this;
    const gpu = this.#gpu;
    const depthOnly =
      phase === 'shadow' && material.program.alphaMode !== 'mask' && !material.program.hasVertexFunction;
    const program = depthOnly ? undefined : material.program;
    const attributes = depthOnly ? POSITIONS_ONLY : geometry.attributes;
    const used = phase === 'shadow' ? variant & VARIANT.instanced : variant;
    const stride = instanceStride(material.program);
    const key =
      (stride << 12) | (attributes << 6) | (vertexProgram ? 32 : 0) | (used << 2) | PHASE_NAMES.indexOf(phase);
    const pipeline = pipelineVariant(gpu, program ?? DrawEncoder, key, () =>
      createPipeline(gpu, { phase, program, vertexProgram, attributes, variant: used, stride }),
    );
    if (pipeline !== this.#pipeline) pass.setPipeline(pipeline);
    this.#pipeline = pipeline;
    if (program && material !== this.#material) {
      pass.setBindGroup(1, material.group());
      this.#material = material;
    }
    if (vertexProgram) {
      pass.setBindGroup(groupsOf(phase, program).length, vertexProgram.group());
      // Without a material, that took the material's place.
      if (!program) this.#material = undefined;
    }
    geometry.bind(pass, attributes);
  }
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
    vertex: { module, buffers: vertexLayouts(attributes, instanced) },
    fragment: phase !== 'shadow' || mode === 'mask' ? { module, targets, constants } : undefined,
    primitive: {
      // Both sides cast shadows, since terrain has only one.
      cullMode: phase === 'shadow' || program?.doubleSided ? 'none' : 'back',
      frontFace: variant & VARIANT.mirrored ? 'cw' : 'ccw',
    },
    depthStencil: { format: DEPTH.format, depthWriteEnabled: true, depthCompare: 'greater-equal', ...depth },
  });
}

function vertexLayouts(attributes: number, instanced: boolean): GPUVertexBufferLayout[] {
  const layout = (shaderLocation: number, format: string, words: number): GPUVertexBufferLayout => ({
    arrayStride: 4 * words,
    attributes: [{ shaderLocation, offset: 0, format: format as GPUVertexFormat }],
  });
  const item = instanced ? layout(ITEM_LOCATION, 'uint32x2', 2) : layout(ITEM_LOCATION, 'uint32', 1);
  return [
    { ...item, stepMode: 'instance' },
    ...ATTRIBUTES.flatMap(({ width }, location) =>
      hasAttribute(attributes, location) ? layout(location, `float32x${width}`, width) : [],
    ),
  ];
}
