// Bundling drops the libraries' licence files, which must go wherever their code does.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../bundle-options.mjs';
import { readJson } from '../setup/npm-packages.mjs';

const NEVER_BUNDLED =
  /^(@types\/|@playwright\/|@axe-core\/|electron|esbuild|fast-check|oxlint|prettier|typescript|vitest)/;

/** @type {Record<string, { version: string, license?: string, dependencies?: object, devDependencies?: object }>} */
const packages = readJson('package-lock.json').packages;
const isBundled = (/** @type {string} */ name) => !NEVER_BUNDLED.test(name) && `node_modules/${name}` in packages;

// A set's iterator also visits what is added on the way.
const names = new Set(Object.keys(packages['']?.devDependencies ?? {}).filter(isBundled));
const notices = [];
for (const name of names) {
  const folder = join(root, 'node_modules', name);
  const { version, license = '', dependencies = {} } = packages[`node_modules/${name}`] ?? {};
  for (const dependency of Object.keys(dependencies).filter(isBundled)) names.add(dependency);
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|thirdpartynotices)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  notices.push([`${name} ${version} ${license}`, ...texts].join('\n\n'));
}

mkdirSync(join(root, 'dist'), { recursive: true });
writeFileSync(join(root, 'dist', 'THIRD-PARTY-LICENCES.txt'), `${notices.join(`\n\n${'='.repeat(80)}\n`)}\n`);
