// Bundles the CLI, the workers and the app into dist/. Arguments narrow it: `node scripts/build.mjs cli driver`.
// Each file in scripts/bundles/ is one target.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';

const targets = readdirSync(join(import.meta.dirname, 'bundles')).map((file) => basename(file, '.mjs'));
const asked = process.argv.slice(2);
await Promise.all((asked.length > 0 ? asked : targets).map((target) => import(`./bundles/${target}.mjs`)));
