// A* beside Jump Point Search on one grid. It uses the pathfinder alone, with no app and no GPU.
import { seededRandom, type Vec2 } from 'scarp';
import { drawSearch, NavGrid, Pathfinder } from 'scarp/navigation';
import { capturePointer, element, listScenes } from '../elements.js';

const [WIDTH, HEIGHT] = [80, 60];
const PIXELS_A_CELL = 10;
const FIRST_WALLS = 36;
const GRAB_CELLS = 1.5;
/** A page's clock is too coarse for one search, so searches are timed in batches, and the fastest batch counts. */
const BATCH_MS = 1;
const TIMING_BATCHES = 4;
/** The first redraws run before the searches have been compiled. */
const WARM_UP_REDRAWS = 5;
const ALGORITHMS = ['astar', 'jps'] as const;
const [WALL, OPEN, MUD] = [0, 1, 4];
/** The middle and the radius of each patch of mud at the start. */
const FIRST_MUD = [
  [24, 40, 7],
  [52, 22, 9],
];
const MUD_BRUSH_CELLS = 2;

const grid = new NavGrid({ width: WIDTH, height: HEIGHT });
const pathfinder = new Pathfinder(grid);
const ends: Vec2[] = [
  [4, HEIGHT - 8],
  [WIDTH - 5, 7],
];

function scatterWalls(): void {
  for (const [x, y, radius] of FIRST_MUD) spread([x, y], radius, OPEN, MUD);
  const random = seededRandom(4);
  for (let wall = 0; wall < FIRST_WALLS; wall++) {
    const from: Vec2 = [8 + random() * (WIDTH - 16), random() * HEIGHT];
    const length = 4 + 14 * random();
    stroke(from, random() < 0.6 ? [from[0], from[1] + length] : [from[0] + length, from[1]], WALL);
  }
}

/** Changes the cells of one cost within a disc. */
function spread([atX, atY]: Vec2, radius: number, from: number, to: number): void {
  for (let y = Math.max(0, atY - radius); y <= Math.min(HEIGHT - 1, atY + radius); y++) {
    for (let x = Math.max(0, atX - radius); x <= Math.min(WIDTH - 1, atX + radius); x++) {
      if (Math.hypot(x - atX, y - atY) < radius + 0.5 && grid.get(x, y) === from) grid.set(x, y, to);
    }
  }
}

/** Sets the cells along a line, so that a quick drag leaves no gaps. Walls spare the two ends, and mud spares walls. */
function stroke([fromX, fromY]: Vec2, [toX, toY]: Vec2, cost: number, isMud = false): void {
  const steps = Math.max(1, Math.ceil(Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY))));
  for (let step = 0; step <= steps; step++) {
    const x = Math.round(fromX + ((toX - fromX) * step) / steps);
    const y = Math.round(fromY + ((toY - fromY) * step) / steps);
    if (isMud) spread([x, y], MUD_BRUSH_CELLS, OPEN + MUD - cost, cost);
    else if (x < WIDTH && y < HEIGHT && !ends.some((end) => end[0] === x && end[1] === y)) grid.set(x, y, cost);
  }
}

function microsecondsFor(search: () => void): number {
  const batches = Array.from({ length: TIMING_BATCHES }, () => {
    const startMs = performance.now();
    let runs = 0;
    do {
      search();
      runs++;
    } while (performance.now() - startMs < BATCH_MS);
    return (1000 * (performance.now() - startMs)) / runs;
  });
  return Math.min(...batches);
}

function redraw(): void {
  const [start, goal] = ends;
  for (const algorithm of ALGORITHMS) {
    const path = pathfinder.find(start, goal, { algorithm, record: true });
    const { width, height, data } = drawSearch(grid, { start, goal, path, scale: PIXELS_A_CELL });
    const canvas = Object.assign(element<HTMLCanvasElement>(algorithm), { width, height });
    canvas.getContext('2d')?.putImageData(new ImageData(new Uint8ClampedArray(data), width), 0, 0);
    const time = microsecondsFor(() => pathfinder.find(start, goal, { algorithm }));
    const outcome = path.status === 'found' ? `cost ${path.cost.toFixed(1)}` : path.status;
    element(`${algorithm}-result`).textContent = `${outcome} · ${path.visitedCount} nodes · ${time.toFixed(1)} µs`;
  }
}

function cellUnder(canvas: HTMLElement, { clientX, clientY }: PointerEvent): Vec2 {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const cell = (share: number, count: number): number => Math.min(count - 1, Math.max(0, Math.floor(share * count)));
  return [cell((clientX - left) / width, WIDTH), cell((clientY - top) / height, HEIGHT)];
}

function startDrag(canvas: HTMLElement, press: PointerEvent): void {
  let last = cellUnder(canvas, press);
  const held = ends.findIndex(([x, y]) => Math.hypot(x - last[0], y - last[1]) <= GRAB_CELLS);
  const isMud = element<HTMLInputElement>('mud').checked;
  const brush = isMud ? MUD : WALL;
  const cost = grid.get(...last) === brush ? OPEN : brush;
  const follow = (event: PointerEvent): void => {
    const cell = cellUnder(canvas, event);
    if (held >= 0) ends[held] = cell;
    else stroke(last, cell, cost, isMud);
    last = cell;
    redraw();
  };
  const dragging = new AbortController();
  const { signal } = dragging;
  capturePointer(canvas, press);
  canvas.addEventListener('pointermove', follow, { signal });
  for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => dragging.abort(), { signal });
  follow(press);
}

for (const canvas of ALGORITHMS.map((name) => element(name)))
  canvas.addEventListener('pointerdown', (event) => startDrag(canvas, event));
element('clear').addEventListener('click', () => {
  grid.fill({ left: 0, top: 0, right: WIDTH, bottom: HEIGHT }, OPEN);
  redraw();
});
listScenes('paths');
scatterWalls();
for (let i = 0; i <= WARM_UP_REDRAWS; i++) redraw();
document.body.dataset.ready = '';
