import type * as Rapier from '@dimforge/rapier3d-compat';
import type { Bodies } from './bodies.js';
import { DynamicBody } from './dynamic-body.js';
import { PROJECTILE_SPEED } from './speed-limit.js';

/**
 * Rapier sweeps no continuous body against another, and by default all are continuous. So this takes that away from the
 * slow bodies in a fast one's way. Returns the function that gives it back, after the step.
 */
export function exposeTargets({ active, partition }: Bodies): () => void {
  const targets: Rapier.RigidBody[] = [];
  for (const body of active) {
    if (!(body instanceof DynamicBody && body.topSpeed >= PROJECTILE_SPEED)) continue;
    for (const { topSpeed, rigid } of partition.moversNear(body)) {
      if (topSpeed >= PROJECTILE_SPEED || !rigid.isCcdEnabled()) continue;
      rigid.enableCcd(false);
      targets.push(rigid);
    }
  }
  return () => {
    for (const rigid of targets) rigid.enableCcd(true);
  };
}
