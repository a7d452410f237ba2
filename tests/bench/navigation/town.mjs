// A town of boxes: houses of three storeys at any angle, with doors, rooms and ramps, and footbridges between some.
import { quat, vec3 } from 'gl-matrix';
import { seededRandom } from 'scarp';

const PLOT_METRES = 27;
const STOREY_METRES = 3;
const [LENGTH, WIDTH, WALL, DOOR] = [14, 11, 0.3, 1.6];

/** `rooms` are points indoors, and `streets` points outside. */
export function town(plots, seed = 1) {
  const random = seededRandom(seed);
  const [boxes, rooms, streets] = [[], [], []];
  for (let plot = 0; plot < plots * plots; plot++) {
    const [column, row] = [plot % plots, Math.floor(plot / plots)];
    const centre = [PLOT_METRES * (column + 0.7), 0, PLOT_METRES * (row + 0.7)];
    const isBridged = row % 3 === 0;
    const turn = quat.setAxisAngle([], [0, 1, 0], isBridged ? 0 : 2 * Math.PI * random());
    const place = (local) => vec3.add([], centre, vec3.transformQuat([], local, turn));
    const box = (local, size, tilt = 0) =>
      boxes.push({ position: place(local), size, rotation: quat.rotateZ([], turn, tilt) });
    /** Across the house, with a door in its middle. */
    const partition = (x, y, from, to) => {
      const side = (to - from - DOOR) / 2;
      for (const z of [from + side / 2, to - side / 2]) box([x, y + 1.4, z], [WALL, 2.8, side]);
      box([x, y + 2.5, (from + to) / 2], [WALL, 0.6, DOOR]);
    };
    for (let storey = 0; storey < 3; storey++) {
      const y = storey * STOREY_METRES;
      for (const side of [-1, 1]) {
        box([0, y + 1.4, (side * WIDTH) / 2], [LENGTH, 2.8, WALL]);
        const hasDoor =
          storey === 0 ? side > 0 : isBridged && storey === 1 && column + side >= 0 && column + side < plots;
        if (hasDoor) partition((side * LENGTH) / 2, y, -WIDTH / 2, WIDTH / 2);
        else box([(side * LENGTH) / 2, y + 1.4, 0], [WALL, 2.8, WIDTH]);
      }
      partition(0, y, -3, 3);
      rooms.push(place([-4, y, 1]), place([4, y, -1]));
      if (storey === 2) continue;
      // The ramp rises along one wall, through a well in the floor above.
      const z = (storey === 0 ? -1 : 1) * (WIDTH / 2 - 1.25);
      const way = storey === 0 ? 1 : -1;
      box([0, y + 1.4, z], [Math.hypot(7, STOREY_METRES), 0.2, 2.2], way * Math.atan2(STOREY_METRES, 7));
      box([0, y + 2.9, -Math.sign(z) * 1.25], [LENGTH, 0.2, WIDTH - 2.5]);
      box([way * 5.2, y + 2.9, z], [3.6, 0.2, 2.5]);
    }
    if (isBridged && column + 1 < plots) box([PLOT_METRES / 2, 2.9, 0], [PLOT_METRES - LENGTH + 0.4, 0.2, 2.5]);
    streets.push([centre[0] + PLOT_METRES / 2, 0, centre[2] + PLOT_METRES / 2]);
  }
  return { side: Math.ceil(PLOT_METRES * (plots + 0.5)), boxes, rooms, streets };
}
