// Gets everything that the app and its tests need, and runs neither.
import { main } from './setup/commands.mjs';
import { prepareTests } from './setup/prepare.mjs';

await main(prepareTests);
