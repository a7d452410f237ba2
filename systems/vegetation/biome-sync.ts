import type { BiomeInputs } from '../../assets/biomes/habitat.js';
import { type LoadedBiome, loadBiome } from '../../assets/biomes/load.js';
import { type ClearedArea, type MarkedArea, regionOfOutline } from '../../assets/biomes/outlines.js';
import { PAINT_METRES, type PaintBrush, type PaintTiles, painted } from '../../assets/biomes/paint.js';
import { isRule, type Rule } from '../../assets/biomes/rule.js';
import { checkNamesIn } from '../../assets/biomes/schema.js';
import { faultOfMark, withLayerPainted } from '../../assets/ground/cover.js';
import { checkRegion, grownBy, intersectionOf } from '../../assets/terrain/regions.js';
import { changedWaters, type LevelWater } from '../../assets/terrain/waters.js';
import { Biome, BiomeChanged, type BiomeState, Clearing, GroundMark } from '../../components/biome.js';
import { Ground } from '../../components/ground.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { Values } from '../../engine/ecs/component.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import { immutable } from '../../engine/immutable.js';
import type { Region } from '../../engine/math/types.js';
import { Areas, watersOf } from './areas.js';
import { LayerFinder } from './ground/layer-finder.js';
import { habitatOf } from './habitat-of.js';
import { ShapeMarks } from './shape-marks.js';
import { TerrainEdits } from './terrain-edits.js';

type BiomeValues = Values<typeof Biome.schema>;
type Paint = Readonly<Record<string, PaintTiles>>;

/** Loads what else a biome needs, and gives the function that puts it to use. If it rejects, the biome is refused. */
export type PrepareBiome = (biome: LoadedBiome) => Promise<() => void>;

function withOverrides(biome: LoadedBiome, { seed, treeLine, snowLine }: BiomeValues): LoadedBiome {
  const { settings } = biome;
  const lines = { treeLine: treeLine ?? settings.treeLine, snowLine: snowLine ?? settings.snowLine };
  return { ...biome, settings: { ...settings, ...lines, seed: seed ?? settings.seed } };
}

/** Keeps `Biomes` in step with the world's components. */
export class BiomeSync implements BiomeState {
  inputs: BiomeInputs | null = null;
  readonly #world: World;
  readonly #prepare: PrepareBiome;
  readonly #clearings = new Areas<ClearedArea>(Clearing);
  readonly #marks = new Areas<MarkedArea>(GroundMark);
  readonly #shapeMarks = new ShapeMarks();
  readonly #finder: LayerFinder;
  /** Why marks are left out. Each is thrown once. */
  readonly #faults: string[] = [];
  readonly #refused = new WeakSet<MarkedArea>();
  #source: BiomeValues['source'] | undefined;
  /** The source of `#loaded`. */
  #accepted: BiomeValues['source'] | undefined;
  #loaded: LoadedBiome | null = null;
  /** Set while a biome loads. It gets `conclude` once that has ended. */
  #loading: { conclude?: () => void } | undefined;
  readonly #paint: TerrainEdits<Paint>;
  /** The overrides and the waters that `inputs` has. */
  #described = '';
  #waters: readonly Required<LevelWater>[] = [];
  /** Where `inputs` is out of date. Undefined stands for everywhere. */
  #stale: (Region | undefined)[] = [];

  constructor(world: World, prepare: PrepareBiome) {
    this.#world = world;
    this.#prepare = prepare;
    this.#finder = new LayerFinder(world);
    this.#paint = new TerrainEdits(world, 'biome paint', () => this.#stale.push(undefined));
  }

  get loading(): boolean {
    return this.#loading !== undefined;
  }

  get busy(): boolean {
    return (
      this.#loading !== undefined ||
      this.#stale.length > 0 ||
      this.#faults.length > 0 ||
      this.#shapeMarks.isBehind(this.#world.resource(Ground).detail?.shaping)
    );
  }

  paint(name: string, region: Region, brush: PaintBrush): void {
    check('paint(): name', name, is.string);
    checkRegion(region);
    check('paint(): brush', brush, is.function);
    const { extent } = this.#world.resource(Ground);
    if (!extent) throw new ScarpError('bad-usage', 'The terrain is still loading: await whenGroundReady() first.');
    const onMap = intersectionOf(region, extent);
    if (onMap.minX > onMap.maxX || onMap.minZ > onMap.maxZ) return;
    const before = this.#paint.data ?? {};
    const paint = { ...before, [name]: painted(before[name] ?? {}, onMap, brush) };
    this.#paint.set(this.#loaded ? withLayerPainted(this.#loaded.settings, paint, name, onMap) : paint);
    this.inputs &&= { ...this.inputs, paint: this.#paint.data };
    this.#stale.push(grownBy(onMap, PAINT_METRES));
  }

  weightAt(rule: Rule, x: number, z: number): number {
    check('weightAt(): rule', rule, isRule);
    const ground = this.#world.resource(Ground);
    if (!this.inputs || Number.isNaN(ground.heightAt(x, z))) return Number.NaN;
    checkNamesIn(this.inputs.settings, rule, 'weightAt()');
    const habitat = habitatOf(ground, this.inputs, { minX: x, minZ: z, maxX: x, maxZ: z });
    return habitat?.moveTo(x, z) ? habitat.compile(rule)() : Number.NaN;
  }

  groundAt(x: number, z: number): string | null {
    return this.inputs && this.#finder.layerAt(this.inputs, x, z);
  }

  /** Returns where `inputs` has changed. It throws once for a biome that is refused, and keeps the one that it had. */
  update(): (Region | undefined)[] {
    const world = this.#world;
    const fault = this.#faults.shift();
    if (fault) throw new ScarpError('bad-usage', fault);
    const entities = world.query(Biome);
    if (entities.length > 1)
      throw new ScarpError('bad-usage', `A world has at most one Biome, not ${entities.length}.`);
    const values = entities.length > 0 ? world.get(entities[0], Biome) : undefined;
    if (values?.source !== this.#source) this.#load(values?.source);
    this.#loading?.conclude?.();

    const waters = values ? watersOf(world) : [];
    const described = JSON.stringify([values?.seed, values?.treeLine, values?.snowLine]);
    if (described !== this.#described) this.#stale.push(undefined);
    this.#described = described;
    this.#stale.push(...changedWaters(this.#waters, waters));
    this.#waters = waters;
    const paved = this.#shapeMarks.update(world.resource(Ground).detail?.shaping);
    const unknown = this.#loaded && this.#shapeMarks.takeFault(this.#loaded.settings);
    if (unknown) this.#faults.push(unknown);
    for (const area of [...this.#clearings.update(world), ...this.#marks.update(world), ...paved])
      this.#stale.push(regionOfOutline(area));
    const changed = this.#stale.includes(undefined) ? [undefined] : this.#stale;
    this.#stale = [];
    if (changed.length === 0 || !(this.inputs || this.#loaded)) return [];
    const biome = this.#loaded && values && withOverrides(this.#loaded, values);
    this.inputs = biome
      ? {
          ...biome,
          paint: immutable(this.#paint.data ?? {}),
          clearings: this.#clearings.areas,
          marks: [...this.#shapeMarks.marksFor(biome.settings), ...this.#soundMarks(biome)],
          waters,
        }
      : null;
    for (const region of changed) world.emit(BiomeChanged, { region });
    return changed;
  }

  #soundMarks({ settings }: LoadedBiome): MarkedArea[] {
    return this.#marks.areas.filter((mark) => {
      const fault = faultOfMark(settings, mark);
      if (fault && !this.#refused.has(mark)) this.#faults.push(fault);
      if (fault) this.#refused.add(mark);
      return !fault;
    });
  }

  #load(source: BiomeValues['source'] | undefined): void {
    this.#source = source;
    if (source === undefined) {
      this.#accepted = undefined;
      this.#take(null);
      return;
    }
    const loading: { conclude?: () => void } = {};
    this.#loading = loading;
    const load = async (): Promise<void> => {
      const biome = await loadBiome(source);
      const use = await this.#prepare(biome);
      loading.conclude = () => {
        use();
        this.#accepted = source;
        this.#take(biome);
      };
    };
    load().catch((error) => {
      loading.conclude = () => {
        this.#loading = undefined;
        this.#revert();
        throw error;
      };
    });
  }

  /** The component names the biome that the world has, so that a save does. */
  #revert(): void {
    const source = this.#accepted;
    if (source === undefined) return;
    this.#source = source;
    this.#world.set(this.#world.query(Biome)[0], Biome, { source });
  }

  #take(biome: LoadedBiome | null): void {
    this.#loading = undefined;
    this.#loaded = biome;
    this.#stale.push(undefined);
  }
}
