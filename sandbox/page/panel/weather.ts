import { type App, TimeOfDay, Weather } from 'scarp';
import { type SceneOptions, setWeather } from 'scarp/scenes';
import { WEATHERS, type WeatherName } from 'scarp/weather';
import type { FolderApi } from 'tweakpane';
import { showError } from '../messages.js';

/** In seconds. */
const DAY_LENGTHS = { stopped: 0, '1 minute': 60, '5 minutes': 300, '20 minutes': 1200 };
const OWN = "the scene's";

/** A scene keeps its own sun and sky until one of these is touched. */
export function addWeather(folder: FolderApi, app: App): void {
  const { world } = app;
  const time = (): { hour: number; dayLength: number } => {
    const [sun] = world.query(TimeOfDay);
    return sun === undefined ? { hour: TimeOfDay.schema.hour.initial, dayLength: 0 } : world.get(sun, TimeOfDay);
  };
  const { hour, dayLength } = time();
  const shown = { hour, dayLength, weather: OWN };
  const apply = (options: SceneOptions): Promise<void> => setWeather(app, options).catch(showError);
  folder.addBinding(shown, 'hour', { min: 0, max: 24, step: 0.05 }).on('change', () => apply({ hour: shown.hour }));
  folder.addBinding(shown, 'dayLength', { label: 'a day takes', options: DAY_LENGTHS }).on('change', async () => {
    await apply({ hour: time().hour });
    for (const sun of world.query(TimeOfDay)) world.set(sun, TimeOfDay, { dayLength: shown.dayLength });
  });
  const [entity] = world.query(Weather);
  const own = entity === undefined ? undefined : world.get(entity, Weather);
  const options = Object.fromEntries([OWN, ...Object.keys(WEATHERS)].map((name) => [name, name]));
  folder.addBinding(shown, 'weather', { options }).on('change', async ({ value }) => {
    if (value !== OWN) return apply({ weather: value as WeatherName });
    for (const held of world.query(Weather)) {
      if (own) world.set(held, Weather, { clouds: own.clouds, rain: own.rain });
      else world.remove(held, Weather);
    }
  });
}
