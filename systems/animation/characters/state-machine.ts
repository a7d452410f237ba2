import { Animator } from '../../../components/animation.js';
import { type AnimationState, StateMachine, type StateTransition } from '../../../components/characters.js';
import { suggest } from '../../../engine/check/spelling.js';
import type { World } from '../../../engine/ecs/world.js';
import { ScarpError } from '../../../engine/errors.js';
import { playClip } from '../play.js';

function holds({ when = {} }: StateTransition, parameters: Readonly<Record<string, boolean | number>>): boolean {
  return Object.entries(when).every(([name, wanted]) => {
    const value = Number(parameters[name] ?? 0);
    return typeof wanted === 'object'
      ? value >= (wanted[0] ?? -Infinity) && value <= (wanted[1] ?? Infinity)
      : value === Number(wanted);
  });
}

function stateOf(states: Readonly<Record<string, AnimationState>>, name: string): AnimationState {
  if (Object.hasOwn(states, name)) return states[name];
  throw new ScarpError('bad-usage', `The StateMachine has no state "${name}". ${suggest(name, Object.keys(states))}`);
}

/** Each takes at most one transition in a frame. */
export function runStateMachines(world: World): void {
  for (const root of world.query(StateMachine)) {
    const { states, fromAny, parameters, state } = world.get(root, StateMachine);
    const name = state ?? Object.keys(states)[0];
    if (name === undefined) continue;
    const current = stateOf(states, name);
    const animator = world.has(root, Animator) ? world.get(root, Animator) : undefined;
    const isPlaying = animator?.clip === current.clip;
    const taken = [...fromAny.filter(({ to }) => to !== name), ...(current.transitions ?? [])].find(
      (transition) => (!transition.finished || (isPlaying && animator.finished)) && holds(transition, parameters),
    );
    const { clip, loop, speed } = taken ? stateOf(states, taken.to) : current;
    const restarts = taken && loop === false && clip === current.clip;
    if (taken || !isPlaying)
      playClip(world, root, clip, { loop, speed, fade: taken?.fade, time: restarts ? 0 : undefined });
    if (taken || state === null) world.set(root, StateMachine, { state: taken?.to ?? name });
  }
}
