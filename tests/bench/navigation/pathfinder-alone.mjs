import { NavGrid, Pathfinder } from 'scarp/navigation';

console.log(new Pathfinder(new NavGrid({ width: 8, height: 8 })).find([0, 0], [7, 7]));
