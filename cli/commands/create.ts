import type { Command } from 'commander';
import { createProject } from '../create-project.js';

export function define(command: Command): void {
  command
    .description('start a new game, on this copy of Scarp')
    .argument('<folder>', 'a new or empty folder')
    .action(async (folder: string) => {
      console.log(
        `Made a game in ${await createProject(folder)}\nIn that folder, run:\n\n  npm install\n  npm run dev\n`,
      );
    });
}
