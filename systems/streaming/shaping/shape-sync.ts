import type { BiomeSettings } from '../../../assets/biomes/schema.js';
import { waterMaterial } from '../../../assets/materials/water.js';
import { grownBy, overlaps, unionOf } from '../../../assets/terrain/regions.js';
import type { Claims } from '../../../assets/terrain/shaping/claims.js';
import type { Drainage } from '../../../assets/terrain/shaping/drainage.js';
import { inLayingOrder, landOf, layPlan, type Site, UNSHAPED } from '../../../assets/terrain/shaping/lay-out.js';
import type { ShapePlan } from '../../../assets/terrain/shaping/plans.js';
import { type GroundFeature, type Land, type Shaping, unlessEmpty } from '../../../assets/terrain/shaping/shaping.js';
import { changedWaters } from '../../../assets/terrain/waters.js';
import type { ArtLibrary } from '../../../assets/world/layers/layer.js';
import { type RiverSettings, riverArt } from '../../../assets/world/layers/river-layer.js';
import { Biomes } from '../../../components/biome.js';
import { type ChunkLayer, ChunkLayers } from '../../../components/chunk-layers.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region } from '../../../engine/math/types.js';
import { DEFAULT_ROCK } from '../chunk-materials.js';
import { StreamingWarning } from '../events.js';
import type { Tasks } from '../tasks.js';
import { ClaimSync } from './claim-sync.js';
import { Plans } from './plans.js';
import { rivers } from './river-layer.js';
import type { ShapedQueries } from './shaped-queries.js';

export interface ShapeParts {
  readonly world: World;
  readonly tasks: Tasks;
  readonly queries: ShapedQueries;
  /** Null in a paged world, which has not all its heights. */
  readonly findDrainage: ((land: Land, claims: Claims) => Promise<Drainage>) | null;
  apply(shaping: Shaping | undefined): void;
}

interface Laid {
  readonly features: readonly GroundFeature[];
  /** Where the ground and other features matter to it. */
  readonly region: Region;
}

const worker = (): Worker => new Worker(new URL('./rivers.worker.js', import.meta.url), { type: 'module' });

const artWithWater = (settings: RiverSettings): ArtLibrary =>
  riverArt(settings, {
    river: waterMaterial({ color: [0.016, 0.03, 0.021], clarity: 1.1, ripples: 0.4 }),
    lake: waterMaterial(),
  });

/** Under a held brush or a dragged plot, the drainage waits for this many frames without a change. */
const QUIET_FRAMES = 15;
/** A spline's heights depend on the source this many cells beyond it. */
const READ_CELLS = 3;
const NO_DRAINAGE: Drainage = { features: [], lakes: [] };

const keyOf = ({ erosion, drainage }: Land): string => JSON.stringify([erosion, drainage], sortedKeys);
const sortedKeys = (_: string, value: unknown): unknown =>
  value?.constructor === Object ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)) : value;

/** Keeps the ground's shaping in step with the biome, the roads, rivers and footprints, and the sculpting. */
export class ShapeSync {
  readonly #parts: ShapeParts;
  readonly #plans = new Plans();
  /** What the terrain came with. Its roads, rivers and plots stay. */
  readonly #given: Shaping;
  readonly #claims: ClaimSync;
  #land: Land;
  #landKey: string;
  #settings: BiomeSettings | undefined;
  /** All but the game's plans. */
  #base: Shaping;
  #laid = new Map<ShapePlan, Laid>();
  #waters: Site['waters'] = [];
  /** Where plans must be laid again. */
  #stale: Region[] | 'everywhere' = [];
  #framesToDrain = Infinity;
  #draining = false;
  #waitsForPages = false;

  constructor(parts: ShapeParts) {
    this.#parts = parts;
    this.#given = parts.queries.shaping ?? UNSHAPED;
    this.#claims = new ClaimSync(this.#given);
    this.#base = this.#given;
    this.#land = this.#given;
    this.#landKey = keyOf(this.#given);
    this.#offerWater(this.#given);
  }

  /** Whether the ground is yet to take the shape that has been asked for. */
  get pending(): boolean {
    const { world } = this.#parts;
    const isLoading = world.hasResource(Biomes) && world.resource(Biomes).loading;
    return isLoading || this.#draining || this.#framesToDrain < Infinity || this.#waitsForPages;
  }

  /** Whether an update has something to do. Pages and biomes are the work of others. */
  get busy(): boolean {
    return (!this.#draining && this.#framesToDrain < Infinity) || this.#stale.length > 0;
  }

  sculpted(region: Region): void {
    if (this.#stale !== 'everywhere' && this.#laid.size > 0) this.#stale.push(region);
    if (this.#land.drainage && this.#parts.findDrainage) this.#framesToDrain = QUIET_FRAMES;
  }

  update(waters: Site['waters']): void {
    this.#parts.queries.waters = waters;
    this.#followBiome();
    const plans = this.#plans.read(this.#parts.world);
    const drains = this.#land.drainage && this.#parts.findDrainage;
    if (drains && this.#claims.update(waters, plans) && this.#framesToDrain > 0) this.#framesToDrain = QUIET_FRAMES;
    if (!this.#draining && --this.#framesToDrain <= 0) this.#drain();
    const met = plans[0]?.kind === 'river' ? waters : [];
    if (this.#stale !== 'everywhere') this.#stale.push(...changedWaters(this.#waters, met));
    this.#waters = met;
    const isSame = plans.length === this.#laid.size && plans.every((plan) => this.#laid.has(plan));
    if (!isSame || this.#stale.length > 0) this.#layOut(inLayingOrder(plans), waters);
  }

  withdraw(): void {
    this.#offerWater(UNSHAPED);
  }

  #followBiome(): void {
    const { world, queries, findDrainage } = this.#parts;
    const settings = world.hasResource(Biomes) ? world.resource(Biomes).inputs?.settings : undefined;
    if (settings === this.#settings) return;
    this.#settings = settings;
    this.#offerWater(queries.shaping ?? UNSHAPED);
    const land = settings ? landOf(queries.source, settings) : this.#given;
    if (keyOf(land) === this.#landKey) return;
    this.#land = land;
    this.#landKey = keyOf(land);
    this.#framesToDrain = land.drainage && findDrainage ? 0 : Infinity;
    if (this.#framesToDrain === 0) return;
    if (land.drainage) {
      const message = "A paged world has a biome's streams and lakes only if it was baked with that biome.";
      world.emit(StreamingWarning, { message });
    }
    this.#takeDrainage(NO_DRAINAGE);
  }

  /** New erosion comes with its streams, so that the chunks are built once for both. */
  #drain(): void {
    const { tasks, findDrainage } = this.#parts;
    const { erosion, drainage } = this.#land;
    const key = this.#landKey;
    this.#framesToDrain = Infinity;
    this.#draining = true;
    const finding = findDrainage?.({ erosion, drainage }, this.#claims.current) as Promise<Drainage>;
    tasks.start(
      finding,
      (found) => key === this.#landKey && this.#takeDrainage(found),
      () => {
        this.#draining = false;
      },
    );
  }

  #takeDrainage({ features, ...found }: Drainage): void {
    const { erosion, drainage } = this.#land;
    const kept = this.#given.features.filter((feature) => !feature.found);
    this.#base = { erosion, drainage, features: [...features, ...kept], ...found };
    this.#stale = 'everywhere';
  }

  #layOut(plans: readonly ShapePlan[], waters: Site['waters']): void {
    const { queries, apply } = this.#parts;
    const before = this.#laid;
    const stale = this.#stale;
    const isAll = stale === 'everywhere';
    const current = new Set(plans);
    const changed = [...before].flatMap(([plan, { region }]) => (current.has(plan) ? [] : [region]));
    if (!isAll) changed.push(...stale);
    const site: Site = { grid: queries.source, sourceAt: queries.sourceAt, shaping: this.#base, waters };
    const faults: unknown[] = [];
    const features: GroundFeature[] = [];
    this.#laid = new Map();
    this.#stale = [];
    this.#waitsForPages = false;
    for (const plan of plans) {
      let laid = before.get(plan);
      const isStale = !laid || isAll || changed.some((region) => overlaps(region, (laid as Laid).region));
      if (isStale) {
        const fresh = this.#lay(plan, site, features, faults);
        if (fresh && !isSameFeatures(fresh, laid)) changed.push(fresh.region);
        this.#waitsForPages ||= !fresh;
        laid = fresh;
      }
      if (laid) this.#laid.set(plan, laid);
      for (const feature of (laid ?? before.get(plan))?.features ?? []) features.push(feature);
    }
    const shaping = { ...this.#base, features: [...this.#base.features, ...features] };
    this.#offerWater(shaping);
    apply(unlessEmpty(shaping));
    if (faults.length > 0) throw faults[0];
  }

  /** Undefined while pages that it needs are on their way. One that is refused shapes nothing. */
  #lay(plan: ShapePlan, site: Site, earlier: readonly GroundFeature[], faults: unknown[]): Laid | undefined {
    const { queries } = this.#parts;
    const bounds = plan.points.map(([x, z]) => ({ minX: x, minZ: z, maxX: x, maxZ: z })).reduce(unionOf);
    const misses = queries.misses;
    let features: GroundFeature[] = [];
    try {
      features = layPlan(plan, site, earlier.slice());
    } catch (fault) {
      faults.push(fault);
    }
    const region = features.map((feature) => feature.region).reduce(unionOf, bounds);
    if (queries.misses > misses) return undefined;
    return { features, region: grownBy(region, READ_CELLS * Math.max(...site.grid.cellSize)) };
  }

  #offerWater({ features, lakes }: Shaping): void {
    const layers = this.#parts.world.resource(ChunkLayers);
    const offered = layers.list.find(({ build }) => build === rivers.build)?.settings as RiverSettings | undefined;
    const isWanted = lakes.length > 0 || features.some(({ kind }) => kind === 'river');
    const rock = this.#settings?.rock ?? DEFAULT_ROCK;
    if (isWanted && offered?.rock !== rock)
      layers.set({ ...rivers, worker, settings: { rock }, art: artWithWater } as ChunkLayer);
    if (offered && !isWanted) layers.delete(rivers.name);
  }
}

function isSameFeatures({ features }: Laid, other: Laid | undefined): boolean {
  return features.length === other?.features.length && features.every(({ key }, at) => key === other.features[at].key);
}
