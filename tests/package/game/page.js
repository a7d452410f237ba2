import { createApp, NavArrived } from 'scarp';
import { finishFrames, RenderSettings, rendering, settleScene } from 'scarp/render';
import setup from './scene.js';

const app = await createApp({ plugins: [rendering({ canvas: document.querySelector('canvas') })] });
const arrivals = app.world.reader(NavArrived);
await setup(app);
await settleScene(app);
app.world.resource(RenderSettings).draw = 'none';
while (arrivals.read().length === 0) await app.advance(0.08);
app.world.resource(RenderSettings).draw = 'all';
await app.advance();
await finishFrames(app);
document.body.dataset.ready = JSON.stringify(Object.fromEntries(app.profiler.counters));
