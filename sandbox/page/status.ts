import { type App, NavAgent } from 'scarp';
import { element } from './elements.js';

const REFRESH_SECONDS = 0.25;
const COUNTERS = { chunksLoaded: 'chunks', cliffTriangles: 'cliff triangles', rockInstances: 'rocks' };

/** Keeps a few lines of live figures on the page. */
export function showStatus(app: App): void {
  let seconds = 0;
  let frames = 0;
  app.addSystem('late', 'sandbox.status', ({ realDt }) => {
    seconds += realDt;
    frames++;
    if (seconds < REFRESH_SECONDS) return;
    const software = app.profiler.adapter?.software ? ', on a software adapter' : '';
    const lines = [`${((1000 * seconds) / frames).toFixed(1)} ms a frame${software}`, worldLine(app), crowdLine(app)];
    element('status').textContent = lines.filter(Boolean).join('\n');
    seconds = 0;
    frames = 0;
  });
}

function worldLine({ profiler }: App): string {
  return Object.entries(COUNTERS)
    .flatMap(([name, label]) =>
      profiler.counters.get(name) ? `${profiler.counters.get(name)?.toLocaleString('en')} ${label}` : [],
    )
    .join(' · ');
}

function crowdLine({ world }: App): string {
  const agents = world.query(NavAgent);
  const { status } = world.columns(NavAgent);
  const count = (wanted: string): number => agents.filter((agent) => status[agent] === wanted).length;
  return agents.length === 0 ? '' : `${agents.length} agents: ${count('moving')} walking, ${count('arrived')} arrived`;
}
