import type { VertexProgram } from '../../../components/deformer.js';
import { Bindings, pipelineLayout, slot } from '../../../engine/gpu/bindings.js';
import { STAGE } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { type Constants, pipelineVariant } from '../../../engine/gpu/passes.js';
import { BAKED, DEPTH, SURFACE } from '../targets.js';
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
import type { Program } from './program.js';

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

/** One of the ways in which meshes are drawn. */
export interface Phase {
  readonly name: string;
  takes(program: Program): boolean;
  /** Its fragment stage. */
  wgsl(program: Program): string;
  constants?(program: Program): Constants;
  readonly targets: GPUColorTargetState[];
  readonly depth?: Partial<GPUDepthStencilState>;
  /** The third group, in the phases that shade or record as they draw. */
  readonly bindings?: Bindings;
  /** Whether it draws backs too, and knows which `item` each fragment is of. */
  readonly seesAll?: boolean;
}

export const SHADOW: Phase = { name: 'shadow', takes: () => true, wgsl: () => CUT_OUT_SHADOW_WGSL, targets: [] };

export const OPAQUE: Phase = {
  name: 'opaque',
  takes: ({ blended, extension }) => !(blended || extension?.transmits),
  wgsl: () => OPAQUE_WGSL,
  targets: [{ format: SURFACE.format }, { format: BAKED.format }],
};

const TOPOLOGIES = [undefined, 'points', 'lines'];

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
    const taken = draws.filter(({ material }) => phase.takes(material.program));
    if (taken.length === 0) continue;
    pass.setBindGroup(0, SCENE_BINDINGS.group(gpu, resources));
    if (!buckets) pass.setVertexBuffer(0, list);
    for (const { geometry, material, variant, level, vertexProgram, first, count, bucket = 0 } of taken) {
      const depthOnly =
        phase === SHADOW && material.program.alphaMode !== 'mask' && !material.program.hasVertexFunction;
      const program = depthOnly ? undefined : material.program;
      const attributes = depthOnly ? POSITIONS_ONLY : geometry.attributes;
      const used = phase === SHADOW ? variant & VARIANT.instanced : variant;
      const stride = instanceStride(material.program);
      const { topology } = geometry;
      const key =
        (stride << 12) | (attributes << 6) | (vertexProgram ? 32 : 0) | (used << 2) | TOPOLOGIES.indexOf(topology);
      // A key of its own for each phase of each program.
      const owner = pipelineVariant(gpu, phase, program, () => ({}));
      const pipeline = pipelineVariant(gpu, owner, key, () =>
        createPipeline(gpu, { phase, program, vertexProgram, attributes, variant: used, stride, topology }),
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

interface PipelineChoice {
  readonly phase: Phase;
  readonly program: Program | undefined;
  readonly vertexProgram: VertexProgram | undefined;
  readonly attributes: number;
  readonly variant: number;
  readonly stride: number;
  readonly topology: Geometry['topology'];
}

/** A vertex program's group follows these. */
function groupsOf(phase: Phase, program: Program | undefined): Bindings[] {
  return [SCENE_BINDINGS, program?.bindings, phase.bindings].filter((group) => group !== undefined);
}

function createPipeline(
  gpu: Gpu,
  { phase, program, vertexProgram, attributes, variant, stride, topology }: PipelineChoice,
): GPURenderPipeline {
  const { targets, depth } = phase;
  const label = `${program?.label ?? 'solid'} (${phase.name})`;
  const instanced = (variant & VARIANT.instanced) !== 0;
  const own = program
    ? program.wgsl +
      program.bindings.wgsl(1) +
      meshWgsl(program, phase.seesAll || !!program.extension) +
      phase.wgsl(program)
    : DEPTH_ONLY_WGSL;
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
    ...(program && phase.constants?.(program)),
  };
  return gpu.device.createRenderPipeline({
    label,
    layout: pipelineLayout(gpu, label, groups),
    vertex: { module, buffers: vertexLayouts(attributes) },
    fragment: phase !== SHADOW || mode === 'mask' ? { module, targets, constants } : undefined,
    primitive: {
      topology: topology && (topology === 'points' ? 'point-list' : 'line-list'),
      // Both sides cast shadows, since terrain has only one.
      cullMode: phase === SHADOW || phase.seesAll || program?.doubleSided ? 'none' : 'back',
      frontFace: variant & VARIANT.mirrored ? 'cw' : 'ccw',
    },
    depthStencil: {
      format: DEPTH.format,
      depthWriteEnabled: true,
      depthCompare: 'greater-equal',
      depthBiasSlopeScale: phase === SHADOW && !topology ? -1.5 : 0,
      ...depth,
    },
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
