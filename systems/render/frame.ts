import {
  type ComputeOptions,
  type DrawOptions,
  RENDER_PHASES,
  type RenderFrame,
  type RenderPhase,
  type RenderTarget,
  type Shader,
  type TargetHistory,
} from '../../components/render-features.js';
import type { RenderSettingsState } from '../../components/render-settings.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { Entity } from '../../engine/ecs/handle.js';
import { messageOf, ScarpError } from '../../engine/errors.js';
import type { Resources, Slots } from '../../engine/gpu/bindings.js';
import { COLOR_CHANNELS } from '../../engine/gpu/flags.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import { ComputePass, DrawPass } from '../../engine/gpu/passes.js';
import { linearSampler } from '../../engine/gpu/stock.js';
import type { GpuTexture } from '../../engine/gpu/texture.js';
import type { Vec3 } from '../../engine/math/types.js';
import type { CameraFrame } from './camera-frame.js';
import { joinParts, type LightPart, type LightParts, type LightRole } from './lighting/light-parts.js';
import { type LightResources, LightUniforms, type SceneLights } from './lighting/light-uniforms.js';
import type { Pass } from './pass-list.js';
import { NEEDS } from './scene/materials.js';
import type { Scene, VisibleSet } from './scene/scene.js';
import { link } from './shader-inputs.js';
import { BAKED, DEPTH, SURFACE, Targets } from './targets.js';
import { type Frustum, View, type ViewTiming } from './view.js';

export interface FrameStart extends ViewTiming {
  readonly settings: RenderSettingsState;
  readonly frustum: Frustum;
  readonly camera?: Entity;
  /** That of the camera which it is drawn for, if it is not a camera's own. */
  readonly cameraFrame?: CameraFrame;
  /** It is called once the shadows are drawn. */
  readonly lights: () => SceneLights;
}

const count = is.integer({ min: 0 });
const constants = is.record(is.number());
const DRAW_OPTIONS = is.object<DrawOptions>({
  into: is.anyOf(
    is.choice(['gbuffer']),
    is.where('textures', (into) => typeof into === 'object'),
  ),
  vertices: count,
  instances: count,
  indirect: is.anything,
  clear: is.boolean,
  constants,
});
const COMPUTE_OPTIONS = is.object<ComputeOptions>(
  {
    workgroups: is.anyOf(
      is.list(count, { min: 1, max: 3 }),
      is.where('a buffer', (given) => !!(given as GPUBuffer)?.mapState),
    ),
    constants,
  },
  { required: ['workgroups'] },
);

const ROLE = is.choice(['sun', 'clouds', 'lamps', 'indirect', 'air', 'worldRays']);
const TEXTURE = is.where('a texture, as from frame.target', (given) => (given as GpuTexture)?.view !== undefined);

function checkResources({ slots = {} }: Shader, resources: object = {}): void {
  for (const name in resources) {
    if (!(name in slots)) throw new ScarpError('bad-usage', `The shader has no slot "${name}".`);
  }
}

const reaches = (phase: RenderPhase, other: RenderPhase): boolean =>
  RENDER_PHASES.indexOf(phase) >= RENDER_PHASES.indexOf(other);

/** Runs passes for one view, and holds what they share. Each camera has one, and the probes share another. */
export class Frame implements RenderFrame {
  readonly gpu: Gpu;
  readonly scene: Scene;
  readonly view: View;
  settings!: RenderSettingsState;
  time = 0;
  camera: Entity | undefined;
  cameraFrame!: CameraFrame;
  continues = false;
  isSettling = false;
  /** What the `meshes` pass found. */
  visible!: VisibleSet;
  /** What has been drawn needs, as bits of `NEEDS`. */
  needs = 0;
  /** The same of the last frame that was drawn. */
  neededBefore = 0;
  /** Those that it last ran. */
  passes: readonly Pass[] = [];
  /** Whether the colour's alpha holds a distance that TAA has yet to read. */
  holdsDistance = false;
  /** The parts of the light that this frame has been given so far. */
  supplied: LightParts = {};
  readonly #targets: Targets;
  /** Apart from the renderer's, so that a plugin may call its own `bloom` or `rays` too. */
  readonly #pluginTargets: Targets;
  readonly #lightUniforms: LightUniforms;
  /** By their names in WGSL. */
  readonly #inputs: Record<string, Resources<Slots>[string]>;
  #sceneLights!: () => SceneLights;
  /** Each with the pass that made it. */
  readonly #kept = new Map<unknown, [{ free(): void }, Pass]>();
  #lights: LightResources | undefined;
  #partResources: Resources<Slots> = {};
  #color: GpuTexture | undefined;
  #pass!: Pass;

  constructor(gpu: Gpu, scene: Scene, label: string) {
    this.gpu = gpu;
    this.scene = scene;
    this.view = new View(gpu, label);
    this.#inputs = { view: this.view.uniforms.buffer, colorSampler: linearSampler(gpu) };
    this.#targets = new Targets(gpu);
    this.#pluginTargets = new Targets(gpu);
    this.#lightUniforms = new LightUniforms(gpu);
  }

  get origin(): Vec3 {
    const [x, y, z] = this.view.frustum.origin;
    return [x, y, z];
  }

  get frustum(): Frustum {
    return this.view.frustum;
  }

  get width(): number {
    return this.view.frustum.width;
  }

  get height(): number {
    return this.view.frustum.height;
  }

  /** Pixels from one SSR ray to the next. */
  get rayStride(): number {
    return this.settings.fullResolutionRays ? 1 : 2;
  }

  get color(): GpuTexture {
    if (!this.#color) throw new ScarpError('bad-usage', 'There is no colour before the pass "lighting".');
    return this.#color;
  }

  set color(texture: GpuTexture) {
    check('frame.color', texture, TEXTURE);
    this.#color = texture;
  }

  get lights(): LightResources {
    if (!reaches(this.#pass.phase, 'gbuffer')) {
      throw new ScarpError('bad-usage', 'There are no lights before the phase "gbuffer".');
    }
    this.#lights ??= this.#lightUniforms.upload(this.view, this.#sceneLights(), this.camera !== undefined);
    return Object.assign(this.#lights, this.#partResources);
  }

  /** What a shader that is lit needs besides `LIGHTING_WGSL`, as it stands at this point of the frame. */
  get lightParts(): LightPart {
    return joinParts(this.gpu, this.supplied);
  }

  supply(role: LightRole, part: LightPart, resources: Resources<Slots>): void {
    check('supply()', role, ROLE);
    this.supplied[role] = part;
    Object.assign(this.#partResources, resources);
  }

  keep<Kept extends { free(): void }>(Kind: new (frame: this) => Kept): Kept {
    if (!this.#kept.has(Kind)) this.#kept.set(Kind, [new Kind(this), this.#pass]);
    return this.#kept.get(Kind)?.[0] as Kept;
  }

  begin(start: FrameStart): void {
    this.settings = start.settings;
    this.time = start.time;
    this.camera = start.camera;
    this.cameraFrame = start.cameraFrame ?? (this as Frame as CameraFrame);
    this.continues = start.continues ?? false;
    this.neededBefore = this.needs;
    this.needs = 0;
    this.holdsDistance = true;
    this.#sceneLights = start.lights;
    this.#lights = undefined;
    // A face is drawn in the phase `shadows`, and starts with what its camera has been given by then.
    this.supplied = { ...start.cameraFrame?.supplied };
    this.#partResources = start.cameraFrame ? { ...start.cameraFrame.#partResources } : {};
    this.#color = undefined;
    this.view.update(start.frustum, start, this.scene.updates);
    this.#targets.nextFrame(this, this.continues);
    this.#pluginTargets.nextFrame(this, this.continues);
  }

  /** Runs those of `passes` that lie in the phases from `first` to `last`. */
  run(passes: readonly Pass[], first: RenderPhase, last = first): void {
    this.passes = passes;
    const phases = RENDER_PHASES.slice(RENDER_PHASES.indexOf(first), RENDER_PHASES.indexOf(last) + 1);
    for (const pass of passes) {
      if (!phases.includes(pass.phase)) continue;
      this.#pass = pass;
      this.gpu.submitIfInDoubt();
      try {
        const result: unknown = pass.run(this);
        if (result instanceof Promise)
          throw new ScarpError('bad-usage', 'its run is async, and no frame waits for that.');
      } catch (cause) {
        const code = cause instanceof ScarpError ? cause.code : 'system-failed';
        throw new ScarpError(code, `The render pass "${pass.name}" failed: ${messageOf(cause)}`, { cause });
      }
    }
    this.gpu.submitIfInDoubt();
  }

  target(target: RenderTarget): GpuTexture {
    return this.#targetsOfPass.get(target);
  }

  history(target: RenderTarget): TargetHistory {
    return this.#targetsOfPass.history(target);
  }

  find(name: string): GpuTexture | undefined {
    return this.#targetsOfPass.find(name) ?? this.#targets.find(name);
  }

  storage(name: string, bytes: number): GPUBuffer {
    return this.#targetsOfPass.storage(name, bytes);
  }

  /** A texture of this size and format, which is not the colour, and which any later pass may draw on. */
  spare(like: Pick<GpuTexture, 'width' | 'height' | 'format'>): GpuTexture {
    return this.#targets.spare(like, this.#color);
  }

  draw<S extends Slots>(shader: Shader<S>, resources?: Resources<S>, options: DrawOptions = {}): void {
    check('draw()', options, DRAW_OPTIONS);
    const label = shader.name ?? this.#pass.name;
    const pass = link(this, shader, label, DrawPass);
    checkResources(shader, resources);
    const common = this.#inputsFor(shader);
    const { constants, vertices, instances, indirect } = options;
    let { into, clear } = options;
    let writeMask: number | undefined;
    const use = into === 'gbuffer' ? 'write' : shader.depth;
    const depth = use && { texture: this.#targets.get(DEPTH), write: use === 'write' };
    if (into === 'gbuffer' || into === this.#targets.find(SURFACE.name)) this.needs = NEEDS.ssr | NEEDS.ssao;
    if (into === 'gbuffer') {
      if (this.camera !== undefined) this.scene.triangleCount?.addDraw(shader, options);
      into = [this.#targets.get(SURFACE), this.#targets.get(BAKED)];
    } else if (!into) {
      if (depth && this.#pass.phase === 'display') {
        const fix = 'Draw in "hdr", or compare with distanceAt(uv).';
        throw new ScarpError('bad-usage', `The depth is not of the screen's size at every renderScale. ${fix}`);
      }
      const { source, isBlank } = this.#prepareColor(shader, pass.fills && !depth);
      common.colors = source.view;
      into = this.color;
      clear ??= isBlank;
      writeMask = COLOR_CHANNELS;
    }
    // Written out, since spreading the options costs more than the rest of a draw.
    const draw = { label, common, constants, vertices, instances, indirect, depth, clear, writeMask };
    pass.draw(this.gpu, into, resources ?? {}, draw);
  }

  compute<S extends Slots>(shader: Shader<S>, resources: Resources<S>, options: ComputeOptions): void {
    check('compute()', options, COMPUTE_OPTIONS);
    const label = shader.name ?? this.#pass.name;
    checkResources(shader, resources);
    const dispatch = { ...options, resources: { ...this.#inputsFor(shader), ...resources } };
    link(this, shader, label, ComputePass).run(this.gpu, [dispatch], label);
  }

  /** Frees the targets that this frame did not use, and what was kept by a pass that has gone. */
  trim(): void {
    this.#targets.trim();
    this.#pluginTargets.trim();
    for (const [Kind, [kept, pass]] of this.#kept) {
      if (!this.passes.includes(pass) && this.#kept.delete(Kind)) kept.free();
    }
  }

  free(): void {
    this.#targets.free();
    this.#pluginTargets.free();
    this.#lightUniforms.free();
    for (const [kept] of this.#kept.values()) kept.free();
    this.scene.free(this.view);
  }

  get #targetsOfPass(): Targets {
    return this.#pass.isBuiltIn ? this.#targets : this.#pluginTargets;
  }

  /** Brings what a shader reads up to date. */
  #inputsFor({ reads = [] }: Shader): Record<string, Resources<Slots>[string]> {
    const inputs = this.#inputs;
    for (const input of reads) {
      if (input === 'depth') inputs.depths = this.#targets.get(DEPTH).view;
      if (input === 'color') inputs.colors = this.color.view;
      if (input === 'lights') Object.assign(inputs, this.lights);
      if (input === 'gbuffer') {
        inputs.surfaces = this.#targets.get(SURFACE).view;
        inputs.baked = this.#targets.get(BAKED).view;
      }
    }
    return inputs;
  }

  /**
   * Makes the colour safe to draw on, and gives a texture to read it from meanwhile. Until `hdr` it is drawn on in place,
   * so that reflections show the result. From then on it is swapped out first, so that no history feeds on an effect.
   */
  #prepareColor({ reads }: Shader, fills: boolean): { source: GpuTexture; isBlank: boolean } {
    const { color } = this;
    const swaps = reaches(this.#pass.phase, 'hdr');
    const mayDrawOn = !swaps || this.#targets.isSpare(color);
    if (mayDrawOn && !reads?.includes('color')) return { source: color, isBlank: false };
    const spare = this.spare(color);
    const isBlank = swaps && fills && !this.holdsDistance;
    if (!isBlank) {
      const size = [color.width, color.height];
      this.gpu.encoder.copyTextureToTexture({ texture: color.handle }, { texture: spare.handle }, size);
    }
    if (swaps) this.#color = spare;
    return { source: swaps ? color : spare, isBlank };
  }
}
