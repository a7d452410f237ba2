export { type GridMap, readGridMap, readScenario, type ScenarioQuery } from '../../assets/formats/grid-map.js';
export type { CellBox } from './grid/cell-box.js';
export { type GridCells, NavGrid } from './grid/nav-grid.js';
export type { NavigationOptions } from './options.js';
export { navigation } from './plugin.js';
export { PathBuffer, type PathStatus } from './search/path-buffer.js';
export { type FindOptions, type Path, Pathfinder, type PathfinderOptions } from './search/pathfinder.js';
export { drawSearch, type SearchPicture } from './search/picture.js';
