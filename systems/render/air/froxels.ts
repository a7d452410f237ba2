// Fog is lit in froxels, which are the cells of a grid through the view's frustum (Wronski 2014, Hillaire 2015). They keep
// no history: a frame's fog is whole, so lamps leave no trails and a cut needs no time.
import type { Resources } from '../../../engine/gpu/bindings.js';
import type { UniformsOf } from '../../../engine/gpu/uniforms.js';
import type { CameraFrame } from '../camera-frame.js';
import type { Frame } from '../frame.js';
import { localLightsOf } from '../lamps/local-lights.js';
import { lent } from '../lent.js';
import type { SkyLight } from '../lighting/sky.js';
import { FIT_COLUMNS } from './fit-columns.js';
import { type SeenVolume, volumesInView } from './fog-volumes.js';
import { FOG_PRESETS, FOG_VOLUMES, FROXEL_GRID, RUN_SLICES } from './layout.js';
import { froxelLightFor } from './light-froxels.js';
import type { LIT_FOG_SLOTS } from './lit-fog.wgsl.js';
import { TOTAL_FROXELS } from './total-froxels.js';

const { Uniforms, WorldMatrices, directionalLights } = lent;

/** Froxels go as far as this optical depth of height fog, within a number of metres. What is beyond has their mean light. */
const REACH = { depth: 6, mostMetres: 50_000 } as const;
const BYTES = { column: 16, froxel: 16, total: 8 } as const;
const WORKGROUP_SIDE = 8;
/** Once nothing has changed for this many frames, and bounced light has had time to settle, rows take turns. */
const RESTING_FRAMES = 60;

const workgroupsFor = (count: number): number => Math.ceil(count / WORKGROUP_SIDE);

/** One view's lit fog. */
export class Froxels {
  readonly #frame: Frame;
  readonly #grid: UniformsOf<typeof FROXEL_GRID>;
  readonly #volumes: UniformsOf<typeof FOG_VOLUMES>;
  /** All that the last frame's fog was made from, as far as it can be told. */
  #sources = '';
  #layout = '';
  #update = 0;
  #stillFrames = 0;

  constructor(frame: Frame) {
    this.#frame = frame;
    this.#grid = new Uniforms(frame.gpu, FROXEL_GRID);
    this.#volumes = new Uniforms(frame.gpu, FOG_VOLUMES);
  }

  /** `density` is that of the height fog at the view, if any of it is lit. The frame must have its thin air. */
  update(sky: SkyLight, density: number | undefined): Resources<typeof LIT_FOG_SLOTS> {
    const frame = this.#frame;
    const { width, height, settings } = frame;
    // A probe's face is seen only in reflections.
    const preset = FOG_PRESETS[frame.camera === undefined ? 'low' : settings.quality];
    const { slices } = preset;
    const tilePixels = Math.max(preset.smallestTile, Math.ceil(Math.sqrt((width * height) / preset.columns)));
    const columns = Math.ceil(width / tilePixels);
    const rows = Math.ceil(height / tilePixels);
    const froxelTotals = frame.storage('fog totals', BYTES.total * (columns + 1) * (rows + 1) * (slices + 1));
    const volumes = volumesInView(frame, FOG_PRESETS[settings.quality].volumes);
    if (density === undefined && volumes.length === 0) {
      return { froxelGrid: this.#grid.set({ slices: 0 }).upload(), froxelTotals };
    }

    const isSameView = this.#followView();
    const [firstRow, endRow] = this.#dueRows(rows, isSameView, sky, volumes);
    const froxelGrid = this.#grid
      .set({ columns, rows, slices, tilePixels, firstRow, endRow, isSameView, anisotropy: settings.fogAnisotropy })
      .set({ fogReach: density === undefined ? 0 : Math.min(REACH.depth / density, REACH.mostMetres) })
      .set({ volumeReach: Math.max(0, ...volumes.map(({ farthest }) => farthest)) })
      .upload();
    for (const [index, { record }] of volumes.entries()) this.#volumes.set(record, index);
    const fogVolumes = this.#volumes.set({ count: volumes.length }).upload();
    const fitted = { froxelGrid, columns: frame.storage('fog columns', BYTES.column * columns * rows) };
    const lit = { ...fitted, froxels: frame.storage('froxels', BYTES.froxel * columns * rows * slices) };
    const tiles = [workgroupsFor(columns), workgroupsFor(endRow - firstRow)] as const;
    const corners = [workgroupsFor(columns + 1), workgroupsFor(endRow - firstRow + 1)] as const;
    frame.compute(FIT_COLUMNS, fitted, { workgroups: tiles });
    frame.compute(froxelLightFor(frame), { ...lit, fogVolumes }, { workgroups: [...tiles, slices / RUN_SLICES] });
    frame.compute(TOTAL_FROXELS, { ...lit, froxelTotals }, { workgroups: corners });
    return { froxelGrid, froxelTotals };
  }

  free(): void {
    this.#frame.gpu.free(this.#grid.buffer);
    this.#frame.gpu.free(this.#volumes.buffer);
  }

  /** Returns whether the frame before this one had froxels, laid out in the same way. */
  #followView(): boolean {
    const { scene, view, settings, continues } = this.#frame as Frame & Partial<CameraFrame>;
    const layout = JSON.stringify([view.frustum, settings.quality]);
    const isSame = Boolean(continues) && scene.updates === this.#update + 1 && layout === this.#layout;
    this.#layout = layout;
    this.#update = scene.updates;
    return isSame;
  }

  /** All of them, or in a still scene one band, which in time catches what cannot be told, such as a plugin's own draws. */
  #dueRows(
    rows: number,
    isSameView: boolean,
    sky: SkyLight,
    volumes: readonly SeenVolume[],
  ): [first: number, end: number] {
    const frame = this.#frame;
    const { scene, settings } = frame;
    const { world } = scene;
    const lamps = frame.supplied.lamps && localLightsOf(frame).changes;
    // Automatic exposure may never quite stop.
    const air = { ...settings, exposure: 0 };
    const sources = JSON.stringify([air, directionalLights(world), sky.draws, lamps, volumes]);
    const isStill =
      isSameView &&
      sources === this.#sources &&
      scene.shadowChanges.count === 0 &&
      world.resource(WorldMatrices).changedCount === 0;
    this.#sources = sources;
    this.#stillFrames = isStill ? this.#stillFrames + 1 : 0;
    if (this.#stillFrames < RESTING_FRAMES) return [0, rows];
    const first = WORKGROUP_SIDE * (this.#stillFrames % workgroupsFor(rows));
    return [first, Math.min(first + WORKGROUP_SIDE, rows)];
  }
}
