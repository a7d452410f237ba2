// Generated maps of the kinds that the Moving AI sets hold.
import { seededRandom } from 'scarp';
import { NavGrid } from 'scarp/navigation';

export function wholeNumbers(seed) {
  const random = seededRandom(seed);
  return (below) => Math.floor(random() * below);
}

export function boxAt({ width, height }, left, top, across, down) {
  return { left, top, right: Math.min(width, left + across), bottom: Math.min(height, top + down) };
}

function fromRule(side, isOpen) {
  const cells = new Uint8Array(side * side).map((_, cell) => isOpen(cell % side, Math.floor(cell / side)));
  return new NavGrid({ width: side, height: side, cells });
}

/** Lakes and ridges with ragged shores, from a sum of random waves. */
export function wilds(side) {
  const random = seededRandom(1);
  const waves = Array.from({ length: 24 }, (_, i) => {
    const [angle, frequency] = [2 * Math.PI * random(), 0.015 * 1.13 ** i];
    return [frequency * Math.cos(angle), frequency * Math.sin(angle), 2 * Math.PI * random(), 0.93 ** i];
  });
  const heightAt = (x, y) =>
    waves.reduce((sum, wave) => sum + wave[3] * Math.sin(wave[0] * x + wave[1] * y + wave[2]), 0);
  return fromRule(side, (x, y) => heightAt(x, y) < 0.8);
}

export function town(side) {
  const pick = wholeNumbers(2);
  const grid = new NavGrid({ width: side, height: side });
  for (let house = 0; house < (side * side) / 1000; house++) {
    grid.fill(boxAt(grid, pick(side), pick(side), 6 + pick(26), 6 + pick(26)), 0);
  }
  return grid;
}

export function rooms(side) {
  const pick = wholeNumbers(3);
  const grid = fromRule(side, (x, y) => x % 16 !== 0 && y % 16 !== 0);
  for (let y = 0; y < side; y += 16) {
    for (let x = 0; x < side; x += 16) {
      if (pick(5) > 0) grid.set(x + 1 + pick(15), y, 1);
      if (pick(5) > 0) grid.set(x, y + 1 + pick(15), 1);
    }
  }
  return grid;
}

/** Corridors four cells wide, dug depth first. */
export function maze(side) {
  const pick = wholeNumbers(4);
  const grid = fromRule(side, () => false);
  const isSolid = ([x, y]) => x > 0 && y > 0 && x + 4 < side && y + 4 < side && grid.get(x, y) === 0;
  for (const trail = [[1, 1]]; trail.length > 0; ) {
    const [x, y] = trail.at(-1);
    const ways = [-5, 5]
      .flatMap((step) => [
        [x + step, y],
        [x, y + step],
      ])
      .filter(isSolid);
    if (ways.length === 0) trail.pop();
    else {
      const [toX, toY] = ways[pick(ways.length)];
      grid.fill(boxAt(grid, Math.min(x, toX), Math.min(y, toY), 4 + Math.abs(toX - x), 4 + Math.abs(toY - y)), 1);
      trail.push([toX, toY]);
    }
  }
  return grid;
}

/** A tenth of the cells blocked at random: the worst case for jumping. */
export function scatter(side) {
  const random = seededRandom(5);
  return fromRule(side, () => random() >= 0.1);
}

export function connectedEnds(finder, pick) {
  const anyCell = () => [pick(finder.grid.width), pick(finder.grid.height)];
  for (;;) {
    const [start, goal] = [anyCell(), anyCell()];
    if (finder.isConnected(start, goal)) return { start, goal };
  }
}
