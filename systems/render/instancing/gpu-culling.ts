// What the culling shader is given, and the indirect draws that it fills in.
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { GrowingBuffer } from '../../../engine/gpu/growing-buffer.js';
import { lent } from '../lent.js';
import type { Geometry } from '../scene/geometry.js';
import type { GpuMaterial } from '../scene/materials.js';
import type { Draw, DrawList } from '../scene/pipelines.js';
import type { View } from '../view.js';
import { CULL_INSTANCES, CULL_WORKGROUP } from './cull-instances.js';
import type { InstancePool } from './instance-pool.js';

const { BUFFER, ITEM_BYTES, blank, fittingScale, withRoom } = lent;

const JOB_WORDS = 4;
const SHAPE_WORDS = 12;
/** A bucket is one level of one shape. It holds the arguments of an indirect draw, its place in the list, and its errors. */
const BUCKET = { words: 8, error: 6, lostReach: 7 } as const;
/** WebGPU's default limit on the workgroups along one axis of a dispatch. */
const LONGEST_ROW = 65535;
const FADE_SHARE = 0.15;
/** Levels that differ enough to be dissolved have errors that are set by eye, and a shadow shows far less of them. */
const SHADOW_COARSENESS = 2;
const PENUMBRA = 0.002;

/** Something of which there are copies to cull. */
export interface CulledShape {
  readonly geometry: Geometry;
  /** Which of the geometry's shapes. */
  readonly shape: number;
  readonly material: GpuMaterial;
  readonly variant: number;
  /** The radius below which a copy is left out. */
  readonly smallestPixels: number;
  readonly copies: number;
}

/** The culling of some runs of one pool, for one view. */
export interface CullTask {
  readonly buffers: CullBuffers;
  readonly pool: InstancePool;
  readonly shapes: readonly CulledShape[];
  /** For each run: its place in the pool, its length, and its entity, or for meshes, its index in `shapes`. */
  readonly runs: readonly number[];
  /** Whether levels dissolve into one another, in a view that is shown. */
  readonly crossFades?: boolean;
  /** What the draws bind. */
  readonly resources: DrawList['resources'];
}

export interface CullOptions {
  /** How far a level may stray from the full shape. */
  readonly lodPixels: number;
  /** The Hi-Z pyramid of what has been drawn so far, and the pixels along one of its finest texels. */
  readonly occluders?: { readonly hiZ: GPUTextureView; readonly stride: number };
}

/** What one task uses. It holds until the next submission. */
export class CullBuffers {
  readonly work: GrowingBuffer;
  readonly shapes: GrowingBuffer;
  readonly buckets: GrowingBuffer;
  readonly list: GrowingBuffer;
  readonly #ownsList: boolean;

  /** What is opaque is drawn as soon as it is culled, so views may share its `list`. */
  constructor(gpu: Gpu, list?: GrowingBuffer) {
    this.work = new lent.GrowingBuffer(gpu, 'instance jobs', BUFFER.storage);
    this.shapes = new lent.GrowingBuffer(gpu, 'instance shapes', BUFFER.storage);
    this.buckets = new lent.GrowingBuffer(gpu, 'instance draws', BUFFER.storage | BUFFER.indirect | BUFFER.copySource);
    this.list = list ?? createList(gpu);
    this.#ownsList = !list;
  }

  free(): void {
    for (const buffer of [this.work, this.shapes, this.buckets]) buffer.free();
    if (this.#ownsList) this.list.free();
  }
}

/** For the items that passed, bucket by bucket. */
export function createList(gpu: Gpu): GrowingBuffer {
  return new lent.GrowingBuffer(gpu, 'visible instances', BUFFER.storage | BUFFER.vertex);
}

let words = new Uint32Array(0);
let floats = new Float32Array(0);

function reserve(length: number): void {
  words = withRoom(words, length);
  if (floats.length < words.length) floats = new Float32Array(words.buffer);
}

/** Culls in one compute pass, and returns each task's draws: one for each level of each shape that has copies. */
export function cullOnGpu(gpu: Gpu, view: View, tasks: readonly CullTask[], options: CullOptions): DrawList[] {
  const { lodPixels, occluders } = options;
  const lists: DrawList[] = [];
  const dispatches = tasks.map((task) => {
    const { pool, buffers, resources } = task;
    const workgroups = uploadJobs(task);
    uploadShapes(task);
    const draws = uploadBuckets(task);
    const [list, buckets] = [buffers.list.buffer, buffers.buckets.buffer];
    lists.push({ draws, list, buckets, resources });
    // Workgroups that are left over in the last row fall past the end of the last job.
    const rows = Math.ceil(workgroups / LONGEST_ROW);
    return {
      workgroups: [Math.ceil(workgroups / rows), rows] as const,
      constants: {
        INSTANCE_STRIDE: pool.stride,
        LOD_PIXELS: task.crossFades && !occluders ? SHADOW_COARSENESS * lodPixels : lodPixels,
        HI_Z_STRIDE: occluders?.stride ?? 0,
        PENUMBRA: task.crossFades && !occluders && !view.frustum.perspective ? PENUMBRA : 0,
        FADE_SHARE: occluders && task.crossFades ? FADE_SHARE : 0,
      },
      resources: {
        view: view.uniforms.buffer,
        objects: resources.objects,
        instances: pool.buffer,
        shapes: buffers.shapes.buffer,
        work: buffers.work.buffer,
        hiZ: occluders?.hiZ ?? blank(gpu, 'rg32float'),
        buckets,
        list,
      },
    };
  });
  CULL_INSTANCES.run(gpu, dispatches);
  return lists;
}

/** Returns how many workgroups they take. */
function uploadJobs({ runs, buffers }: CullTask): number {
  const jobs = runs.length / 3;
  reserve(JOB_WORDS * (jobs + 1));
  words[0] = jobs;
  let workgroups = 0;
  for (let from = 0, to = JOB_WORDS; from < runs.length; from += 3, to += JOB_WORDS) {
    words[to] = workgroups;
    for (let part = 0; part < 3; part++) words[to + 1 + part] = runs[from + part];
    workgroups += Math.ceil(runs[from + 1] / CULL_WORKGROUP);
  }
  buffers.work.upload(words, JOB_WORDS * (jobs + 1));
  return workgroups;
}

function uploadShapes({ shapes, buffers }: CullTask): void {
  reserve(SHAPE_WORDS * shapes.length);
  let firstBucket = 0;
  for (const [index, { geometry, shape, material, smallestPixels }] of shapes.entries()) {
    const { box, radius, levels } = geometry.shapes[shape];
    const record = [box[0], box[1], box[2], radius, firstBucket, levels.length, material.reach, smallestPixels];
    floats.set([...record, fittingScale(material)], SHAPE_WORDS * index);
    firstBucket += levels.length;
  }
  buffers.shapes.upload(floats, SHAPE_WORDS * shapes.length);
}

/** Each starts empty, with room in the list for every copy of its shape. */
function uploadBuckets({ shapes, buffers }: CullTask): Draw[] {
  const draws: Draw[] = [];
  let at = 0;
  let first = 0;
  for (const { geometry, shape, material, variant, copies } of shapes) {
    for (const level of geometry.shapes[shape].levels) {
      reserve(at + BUCKET.words);
      words.set([level.indexCount, 0, level.firstIndex, level.baseVertex, 0, first], at);
      floats[at + BUCKET.error] = level.error;
      floats[at + BUCKET.lostReach] = level.isSimplified ? material.reach : 0;
      if (copies > 0) draws.push({ geometry, material, variant, level, first, count: copies, bucket: 4 * at });
      first += copies;
      at += BUCKET.words;
    }
  }
  buffers.buckets.upload(words, at);
  buffers.list.reserve(first * ITEM_BYTES);
  return draws;
}
