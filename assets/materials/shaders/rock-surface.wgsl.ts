import type { RockLook } from '../looks.js';
import { rockWgsl } from './rock.wgsl.js';
import { WET_WGSL } from './wet.wgsl.js';

export const rockSurfaceWgsl = (look: RockLook, textured: boolean): string => /* wgsl */ `
${rockWgsl(look, textured)}
${WET_WGSL}
fn surface(input: SurfaceInput, base: Surface) -> Surface {
  let site = landSite(input);
  return landFinish(input, base, landRock(site), landDampness(input, site, 0.0), -1.0);
}
`;
