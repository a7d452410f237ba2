import type { App, CliffPatch, Plugin } from 'scarp';
import type { HeightmapOptions } from 'scarp/formats';
import type { WeatherName } from 'scarp/weather';

/** Plain data, so that the command line can hand it to a page. Each scene takes what applies to it. */
export interface SceneOptions {
  readonly heightmap?: Omit<HeightmapOptions, 'onWarning' | 'signal'>;
  /** Values for the scene's `CliffPatch`. */
  readonly cliffs?: Parameters<typeof CliffPatch>[0];
  /** A built-in biome's name, a biome file's location, or `none`. Default: the one that suits a heightmap, and none for a baked world. */
  readonly biome?: string;
  /** Solar time, from 0 to 24. Default: the scene's own sun. */
  readonly hour?: number;
  /** Default: the scene's own sky, which for a heightmap is its biome's. */
  readonly weather?: WeatherName;
  /** The size of the crowd. */
  readonly agents?: number;
  /** The name of the clip that a model plays. Default: its first. */
  readonly clip?: string;
  /** Holds the clip at this many seconds. */
  readonly time?: number;
}

/** What the sandbox, `scarp render` and `scarp profile` show. */
export interface Scene {
  /** What the scene needs besides a renderer, which is optional. */
  plugins(): Plugin[];
  /** Fills the world, and leaves an active camera in it. It may step frames while it loads. */
  setup(app: App): Promise<void>;
  /** What each control does, listed on screen. A scene that has its own gets none of the page's tools. */
  readonly controls?: Readonly<Record<string, string>>;
  /** A live object that the scene's systems read. The panel shows a checkbox for each key. */
  readonly switches?: Record<string, boolean>;
  /** Called by the page alone, after `setup`, with an empty layer over the canvas that lets the pointer through. */
  overlay?(app: App, root: HTMLElement): void;
}
