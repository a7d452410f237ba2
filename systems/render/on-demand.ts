// The parts of the renderer that are loaded when a scene first needs them, so that a page without one never pays.

/** Thrown for an entity that is left out until code has loaded. It is no failure. */
export const STILL_LOADING = Symbol('loading');

export class OnDemand<Module> {
  module: Module | undefined;
  readonly #import: () => Promise<Module>;
  #loading: Promise<void> | undefined;
  #failure: unknown;

  constructor(load: () => Promise<Module>) {
    this.#import = load;
  }

  /** It never rejects: `want` throws the failure, and tries again. */
  load(): Promise<void> {
    this.#loading ??= this.#import().then(
      (module) => {
        this.module = module;
      },
      (failure) => {
        this.#failure = failure;
        this.#loading = undefined;
      },
    );
    return this.#loading;
  }

  get isLoading(): boolean {
    return this.#loading !== undefined && !this.module;
  }

  /** Starts to load it, and gives it once it has come. */
  want(): Module | undefined {
    if (this.module) return this.module;
    void this.load();
    if (this.#failure) throw this.#failure;
    return undefined;
  }

  need(): Module {
    if (this.want()) return this.module as Module;
    throw STILL_LOADING;
  }
}

export const blending = new OnDemand(() => import('./blending/index.js'));
export const physicalShading = new OnDemand(() => import('./physical/index.js'));
export const liquids = new OnDemand(() => import('./liquid/index.js'));
export const masking = new OnDemand(() => import('./scene/coverage.js'));
export const instancing = new OnDemand(() => import('./instancing/index.js'));
export const vertexFunctions = new OnDemand(() => import('./scene/vertex-function.wgsl.js'));
export const sunShadows = new OnDemand(() => import('./sun/index.js'));
export const lamps = new OnDemand(() => import('./lamps/index.js'));
export const air = new OnDemand(() => import('./air/index.js'));
export const indirect = new OnDemand(() => import('./scene-followers.js'));
export const triangleCounts = new OnDemand(() => import('./scene/triangle-count.js'));
export const skyImages = new OnDemand(() => import('./lighting/sky-images.js'));

export const ON_DEMAND = [
  skyImages,
  triangleCounts,
  indirect,
  air,
  sunShadows,
  lamps,
  blending,
  physicalShading,
  liquids,
  masking,
  instancing,
  vertexFunctions,
];
