import { vec3 } from 'gl-matrix';
import { type App, FollowCamera, Input, Transform, type World } from 'scarp';
import { worldToScreen } from 'scarp/camera';
import { showTouchControls } from 'scarp/input';
import { placesOf } from './level.js';
import { Beacon, Checkpoint, Drone, Notice, Run, Runner, SHIELDS } from './state.js';
import { storeCheckpoints } from './storage.js';

const NOTICE_MS = { notice: 5_000, warning: 30_000 };
const BEACONS = placesOf('B').length;
const BANNERS = {
  ready: 'Take every beacon. Outrun the drones, or jump them.',
  playing: '',
  won: 'Every beacon is yours.',
  lost: 'The drones got you.',
};

const HTML = `
<style>
  #hud { position: absolute; inset: 0; font: 600 16px system-ui; text-align: center; text-shadow: 0 1px 3px #000; transition: box-shadow .3s }
  #hud[data-danger=hunted] { box-shadow: inset 0 0 12vmin #f203 }
  #hud[data-danger=hit] { box-shadow: inset 0 0 45vmin #f10b }
  #hud > * { position: absolute; left: 50%; translate: -50%; margin: 0; white-space: pre }
  #hud header { top: 54px; left: 16px; translate: none; display: flex; gap: 18px; align-items: center; font-variant-numeric: tabular-nums }
  #hud #beacons, #hud #marker { color: #7fe3ff }
  #hud #shields { color: #ffb45e }
  #hud #marker { font-size: 12px }
  #hud section { bottom: 54%; width: 90%; white-space: normal }
  #hud h2 { margin: 0 0 10px; font-size: clamp(16px, 2.4vw, 30px); font-weight: 500 }
  #hud button { margin: 0 4px; padding: 8px 18px; border: 1px solid #fff6; border-radius: 6px; background: #0008; font: inherit; pointer-events: auto }
  #hud #notices { top: 48%; width: 90%; white-space: normal }
  #hud #warning { color: #ffb45e }
  @media (pointer: coarse) { #controls, #status { visibility: hidden } }
</style>
<div id="hud">
  <p id="marker"></p>
  <header><span id="beacons"></span><span id="shields"></span><span id="clock"></span><meter id="stamina"></meter></header>
  <section id="menu"><h2 id="banner"></h2><button id="continue" value="KeyC">Continue</button> <button id="restart" value="KeyR">Restart</button></section>
  <div id="notices" role="status"><div id="warning"></div><div id="notice"></div></div>
</div>`;

/** Points at the nearest beacon, from the side or the foot of the screen if it is out of view. */
function markNearestBeacon(world: World, marker: HTMLElement): void {
  const here = world.get(world.query(Runner)[0], Transform).position;
  const places = Array.from(world.query(Beacon), (beacon) => world.get(beacon, Transform).position);
  const [nearest] = places.sort((a, b) => vec3.distance(a, here) - vec3.distance(b, here));
  marker.hidden = !nearest;
  if (!nearest) return;
  const { x, y } = worldToScreen(world, world.query(FollowCamera)[0], [nearest[0], 6, nearest[2]]) ?? { x: 0.5, y: 1 };
  marker.style.left = `clamp(4%, ${100 * x}%, 96%)`;
  marker.style.top = `clamp(15%, ${100 * y}%, 90%)`;
  marker.textContent = `◆ ${Math.round(vec3.distance(nearest, here))} m`;
}

/** Shows each notice for a while. A warning is not replaced by a mere notice, so it has a line of its own. */
function showNotices(world: World, lines: Record<keyof typeof NOTICE_MS, HTMLElement>): void {
  const timers = new Map<string, ReturnType<typeof setTimeout>>();
  world.on(Notice, ({ text, warning }) => {
    const kind = warning ? 'warning' : 'notice';
    lines[kind].textContent = text;
    clearTimeout(timers.get(kind));
    timers.set(
      kind,
      setTimeout(() => lines[kind].replaceChildren(), NOTICE_MS[kind]),
    );
  });
}

/** The score, the menu and the touch controls. */
export function showHud(app: App, root: HTMLElement): void {
  const { world } = app;
  const input = world.resource(Input);
  root.innerHTML = HTML;
  const part = (id: string): HTMLElement => root.querySelector(`#${id}`) as HTMLElement;
  for (const button of root.querySelectorAll('button')) {
    button.onclick = () => {
      input.set(button.value, 1);
      input.set(button.value, 0);
      // With the focus, it would be pressed again by Enter.
      button.blur();
    };
  }
  showTouchControls(app, { parent: root, buttons: { Sprint: 'GamepadRightTrigger', Jump: 'GamepadSouth' } });
  showNotices(world, { notice: part('notice'), warning: part('warning') });
  storeCheckpoints(world);

  app.addSystem('render', 'game.hud', () => {
    const { phase, seconds, shields, stamina, safeUntil } = world.resource(Run);
    const hunted = world.query(Drone).some((drone) => world.get(drone, Drone).mood === 'hunting');
    part('hud').dataset.danger = seconds < safeUntil && phase !== 'won' ? 'hit' : hunted ? 'hunted' : '';
    part('beacons').textContent = `◆ ${BEACONS - world.query(Beacon).length} / ${BEACONS}`;
    part('shields').textContent = '●'.repeat(shields).padEnd(SHIELDS, '○');
    part('clock').textContent = new Date(1000 * seconds).toISOString().slice(14, 19);
    part('stamina').setAttribute('value', String(stamina));
    part('banner').textContent = BANNERS[phase];
    part('menu').hidden = phase === 'playing';
    // Each button keeps its place whatever else shows, so that the second tap of a double one cannot hit the other.
    part('continue').style.visibility = world.resource(Checkpoint).save ? '' : 'hidden';
    part('restart').style.visibility = seconds > 0 ? '' : 'hidden';
    markNearestBeacon(world, part('marker'));
  });
}
