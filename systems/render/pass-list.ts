import { RENDER_PHASES, type RenderFeature, type RenderPass } from '../../components/render-features.js';
import { checkOrder, sortByOrder } from '../../engine/app/order.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { ScarpError } from '../../engine/errors.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import type { Frame } from './frame.js';

export type Pass = RenderPass<Frame> & { readonly isBuiltIn?: true };

const PASS = is.object<RenderPass>(
  {
    name: is.string,
    phase: is.choice(RENDER_PHASES),
    before: is.list(is.string),
    after: is.list(is.string),
    probes: is.boolean,
    run: is.function,
    dispose: is.function,
  },
  { required: ['name', 'phase', 'run'] },
);

/** The passes of a frame on one device: the built-in ones, and those of the world's features. */
export class PassList {
  /** In the order that they run. */
  ordered: readonly Pass[] = [];
  readonly #gpu: Gpu;
  readonly #first: readonly Pass[];
  readonly #last: readonly Pass[];
  readonly #made = new Map<RenderFeature, readonly RenderPass[]>();
  #features: readonly RenderFeature[] | undefined;

  /** In each phase, features come between the built-in passes of `first` and those of `last`, unless they ask. */
  constructor(gpu: Gpu, first: readonly Pass[], last: readonly Pass[]) {
    this.#gpu = gpu;
    const marked = (pass: Pass): Pass => ({ ...pass, isBuiltIn: true });
    this.#first = first.map(marked);
    this.#last = last.map(marked);
  }

  /** Returns whether a feature has gone. A mistake is thrown in every frame, until its feature is removed. */
  update(features: readonly RenderFeature[]): boolean {
    if (features === this.#features) return false;
    const gone = [...this.#made].filter(([feature]) => !features.includes(feature));
    for (const [feature, passes] of gone) {
      this.#made.delete(feature);
      for (const pass of passes) pass?.dispose?.();
    }
    const all: Pass[] = [...this.#first, ...features.flatMap((feature) => this.#passesOf(feature)), ...this.#last];
    for (const [index, pass] of all.entries()) {
      if (all.findIndex(({ name }) => name === pass.name) < index) {
        throw new ScarpError('bad-usage', `There is already a render pass named "${pass.name}".`);
      }
      checkOrder(pass, all, { kind: 'render pass', group: 'phase' });
    }
    this.ordered = RENDER_PHASES.flatMap((phase) =>
      sortByOrder(
        all.filter((pass) => pass.phase === phase),
        'Render passes',
      ),
    );
    this.#features = features;
    return gone.length > 0;
  }

  #passesOf(feature: RenderFeature): readonly RenderPass[] {
    const passes = this.#made.get(feature) ?? feature(this.#gpu);
    check("A render feature's result", passes, is.where('a list of passes', Array.isArray));
    this.#made.set(feature, passes);
    for (const pass of passes) check(`The render pass "${pass?.name}"`, pass, PASS);
    return passes;
  }
}
