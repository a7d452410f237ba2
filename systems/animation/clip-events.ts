import type { Stretch } from './blend-space.js';

/** The names of the events that a stretch passes. Each is given once, however many laps it has. */
export function eventsIn({ clip: { events = [], duration }, from, to }: Stretch, loops: boolean): string[] {
  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  const isPassed = (time: number): boolean => {
    if (loops) return Math.ceil((high - time) / duration) > Math.ceil((low - time) / duration);
    return low < high && time >= low && (time < high || high >= duration);
  };
  return events.filter(({ time }) => isPassed(time)).map(({ name }) => name);
}
