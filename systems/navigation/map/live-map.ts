import { extentOf } from '../../../assets/terrain/height-field.js';
import { contains, grownBy, unionOf } from '../../../assets/terrain/regions.js';
import { Ground, GroundChanged, type GroundGrid, type GroundQueries } from '../../../components/ground.js';
import { NavAgent } from '../../../components/navigation.js';
import { Terrain } from '../../../components/terrain.js';
import type { EventReader } from '../../../engine/ecs/keys.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region, Vec2, Vec3 } from '../../../engine/math/types.js';
import { type CellBox, type GridSize, grown, wholeOf } from '../grid/cell-box.js';
import { NavGrid } from '../grid/nav-grid.js';
import type { NavigationSettings } from '../options.js';
import type { Surface } from '../surface/surface.js';
import { type Trips, tripsIn } from './agent-trips.js';
import { EarlyGround } from './early-ground.js';
import { LayerSamples } from './layer-samples.js';
import { Level } from './level.js';
import { livePosts } from './live-posts.js';
import { MapDrawing } from './map-drawing.js';
import { MapFocus, pointAt } from './map-focus.js';
import { mapOfParts, mergeOverlapping, withMargin } from './map-parts.js';
import { NavMap } from './nav-map.js';
import { defaultCellSize, gridSizeFor } from './terrain-cells.js';

/** In the terrain's cells: how far beyond its focus a paged world's map reaches at least, and when it is made. */
const LEAST_MARGIN_CELLS = 128;
const FIRST_MARGIN_CELLS = 256;
/** With more agents than this, where they are and go is looked at only every so many ticks, or when they come and go. */
const AGENTS_PER_TICK = 2048;

interface Drawing {
  readonly drawing: MapDrawing;
  /** The parts of a paged world that it covers. */
  readonly regions?: readonly Region[];
}

/**
 * Keeps the map equal to the ground, or to the game's own grid, with the obstacles on top. A paged world's map covers
 * only what agents and queries need, and the next is drawn while it is still in use.
 */
export class LiveMap {
  readonly #world: World;
  readonly #ground: GroundQueries;
  readonly #settings: NavigationSettings;
  readonly #groundChanges: EventReader<{ readonly region?: Region }>;
  readonly #focus: MapFocus;
  readonly #early: EarlyGround;
  readonly #trips: Trips;
  readonly #level: Level;
  readonly #layers: LayerSamples | undefined;
  readonly #posts: ReturnType<typeof livePosts>;
  #agents: unknown;
  #current: Drawing | undefined;
  #next: Drawing | undefined;
  #samples: GroundGrid | null = null;
  #ownGridVersion = -1;

  constructor(world: World, settings: NavigationSettings) {
    this.#world = world;
    this.#ground = world.resource(Ground);
    this.#settings = settings;
    this.#groundChanges = world.reader(GroundChanged);
    this.#focus = new MapFocus(world);
    this.#early = new EarlyGround(this.#ground);
    this.#posts = livePosts(world);
    this.#trips = tripsIn(world);
    this.#level = new Level(world, settings.colliders);
    this.#layers = settings.costModel.layers.length > 0 ? new LayerSamples(world, settings.costModel) : undefined;
  }

  /** The map with the ground as it is now, and the obstacles as of the last `update`. */
  get map(): NavMap | undefined {
    const { grid } = this.#settings;
    const ground = this.#ground;
    const changes = this.#groundChanges.read();
    if (grid) this.#followGrid(grid);
    else this.#followTerrain(this.#settings.lockstep && ground.survey ? null : ground.grid, changes);
    this.#draw(this.#current);
    this.#draw(this.#next);
    if (this.#next?.drawing.stale.length === 0) [this.#current, this.#next] = [this.#next, undefined];
    if (this.#current) this.#current.drawing.surface.posts = this.#posts();
    return this.#current?.drawing.map;
  }

  get cellSize(): number {
    return this.#current?.drawing.map.cellSize ?? Number.NaN;
  }

  /** Whether there is a map, and no other is needed. */
  get ready(): boolean {
    return this.map !== undefined && !this.#next && (this.#settings.grid !== undefined || this.#early.ready);
  }

  /** Whether pages have come that it was waiting for, or tiles are left to build. */
  get busy(): boolean {
    return (
      this.#drawings.some(({ canDraw }) => canDraw) || Boolean(this.#current?.drawing.tiles.busy || this.#layers?.busy)
    );
  }

  /**
   * The surface for a query about some points. A paged world has none until it covers them. The tiles within `reach` of
   * them are built first.
   */
  surfaceFor(points: readonly Vec3[], reach: number): Surface | undefined {
    const { pages } = this.#ground;
    const region = points.map(([x, , z]) => pointAt(x, z)).reduce(unionOf);
    if (pages) this.#focus.addQuery(region, Math.max(...pages.grid.cellSize));
    // In lockstep only ticks may change the surface, since the frames between them differ from run to run.
    if (!this.#settings.lockstep) this.#level.update(this.#drawings);
    if (!this.map || !this.#covers(this.#current, [region], LEAST_MARGIN_CELLS / 2)) return undefined;
    if (!(this.#settings.grid || this.#early.covers(region))) return undefined;
    const { tiles, surface } = (this.#current as Drawing).drawing;
    for (const [x, , z] of points)
      tiles.require(this.#trips, grownBy(pointAt(x, z), Math.min(reach, surface.tiling.metres)));
    if (reach > surface.tiling.metres) tiles.require(this.#trips);
    return surface;
  }

  /** The surface for the agents. They wait while any of them, or any target, is beyond it. */
  update(tick: number): Surface | undefined {
    const { pages } = this.#ground;
    if (pages) this.#focus.update(this.#ground, Math.max(...pages.grid.cellSize));
    const agents = this.#world.query(NavAgent);
    const areTripsDue = agents !== this.#agents || tick % Math.ceil(agents.length / AGENTS_PER_TICK) === 0;
    this.#agents = agents;
    this.#level.update(this.#drawings, tick);
    for (const { obstacles, stale } of this.#drawings) obstacles.update(stale, tick);
    if (this.map && this.#ground.grid) this.#followLayers(areTripsDue);
    if (!this.map || !(this.#settings.grid || this.#early.update(this.#trips, this.#focus))) return undefined;
    const { tiles, surface, stale } = (this.#current as Drawing).drawing;
    tiles.update(this.#trips, areTripsDue);
    surface.isComplete = tiles.isComplete && stale.length === 0;
    surface.isDrawn = !this.#layers?.busy;
    return this.#covers(this.#current, this.#focus.agents, LEAST_MARGIN_CELLS / 2) ? surface : undefined;
  }

  #followLayers(areTripsDue: boolean): void {
    for (const region of this.#layers?.update(areTripsDue ? this.#trips : undefined, this.#settings.lockstep) ?? []) {
      for (const drawing of this.#drawings) drawing.outdate(drawing.map.cellsUnder(region));
    }
  }

  get #drawings(): MapDrawing[] {
    return [this.#current, this.#next].flatMap((one) => one?.drawing ?? []);
  }

  #covers(one: Drawing | undefined, regions: readonly Region[], marginCells: number): boolean {
    if (!one?.regions) return one !== undefined;
    const covered = one.regions;
    return regions.every((region) => {
      const needed = withMargin(this.#samples as GroundGrid, region, marginCells);
      return covered.some((part) => contains(part, needed));
    });
  }

  #draw(one: Drawing | undefined): void {
    if (!one) return;
    one.drawing.map.ground = this.#ground.grid && this.#ground;
    if (one.drawing.stale.length > 0) one.drawing.draw();
  }

  #followGrid(grid: NavGrid): void {
    const { cellSize = 1, origin } = this.#settings;
    if (!this.#current) this.#current = { drawing: this.#drawingOf(grid, cellSize, origin) };
    else for (const box of grid.edits.since(this.#ownGridVersion)) this.#current.drawing.outdate(box);
    this.#ownGridVersion = grid.edits.version;
  }

  #followTerrain(samples: GroundGrid | null, changes: readonly { readonly region?: Region }[]): void {
    if (samples !== this.#samples) [this.#current, this.#next] = [undefined, undefined];
    this.#samples = samples;
    if (!samples) {
      this.#followColliders();
      return;
    }
    for (const { region } of changes) {
      this.#layers?.outdate(region);
      for (const drawing of this.#drawings) {
        const { map } = drawing;
        // A sample on the region's edge tilts the squares of terrain outside it too.
        const margin = Math.ceil(Math.max(...samples.cellSize) / map.cellSize) + 1;
        drawing.outdate(region ? grown(map.cellsUnder(region), margin, map.grid) : wholeOf(map.grid));
      }
    }
    if (this.#ground.pages) this.#followFocus(samples);
    else if (!this.#current) {
      const cellSize = this.#settings.cellSize ?? defaultCellSize(samples);
      this.#current = { drawing: this.#drawingOf(gridSizeFor(extentOf(samples), cellSize), cellSize, [0, 0]) };
    }
  }

  /** A level may be colliders alone. Its base floor is then one blocked cell. */
  #followColliders(): void {
    const isLevel = this.#level.hasSolids && this.#world.query(Terrain).length === 0;
    if (!isLevel) this.#current = undefined;
    else this.#current ??= { drawing: this.#drawingOf({ width: 1, height: 1 }, 1, [0, 0]) };
  }

  #followFocus(samples: GroundGrid): void {
    const focus = this.#focus.regions;
    if (focus.length === 0 || this.#covers(this.#next ?? this.#current, focus, LEAST_MARGIN_CELLS)) return;
    const regions = mergeOverlapping(focus.map((region) => withMargin(samples, region, FIRST_MARGIN_CELLS)));
    const { cellSize } = this.#settings;
    const { map, parts } = mapOfParts(regions, { finest: Math.min(...samples.cellSize), cellSize });
    this.#next = { drawing: this.#start(map, parts), regions };
  }

  #drawingOf({ width, height }: GridSize, cellSize: number, origin: Vec2): MapDrawing {
    return this.#start(new NavMap(new NavGrid({ width, height }), cellSize, origin));
  }

  #start(map: NavMap, parts?: CellBox[]): MapDrawing {
    return this.#level.fill(new MapDrawing(this.#world, map, this.#settings, this.#layers, parts));
  }
}
