#!/usr/bin/env node
// Takes the place of fpm, which electron-builder would download from GitHub: builds the same deb with dpkg-deb.
import { chmodSync, cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { main, outputOf, run } from '../setup/commands.mjs';

const text = /** @type {const} */ ({ type: 'string', default: '' });
const texts = /** @type {const} */ ({ type: 'string', multiple: true });

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...Object.fromEntries(
      ['vendor', 'url', 'license', 'iteration', 'log', 'deb-compression'].map((name) => [name, text]),
    ),
    'input-type': { ...text, short: 's' },
    'output-type': { ...text, short: 't' },
    force: { type: 'boolean' },
    depends: { ...texts, short: 'd' },
    'deb-recommends': texts,
    'deb-priority': text,
    'after-install': text,
    'after-remove': text,
    architecture: text,
    description: text,
    maintainer: text,
    name: text,
    package: text,
    version: text,
  },
});

/** @param {string} tree */
function layOut(tree) {
  for (const mapping of positionals) {
    const split = mapping.lastIndexOf('=');
    cpSync(mapping.slice(0, split), join(tree, mapping.slice(split + 1)), { recursive: true, verbatimSymlinks: true });
  }
  const control = {
    Package: values.name,
    Version: values.version,
    Architecture: values.architecture,
    Maintainer: values.maintainer,
    'Installed-Size': parseInt(outputOf(['du', '-sk', tree])),
    Depends: values.depends?.join(', '),
    Recommends: values['deb-recommends']?.join(', '),
    Section: 'devel',
    Priority: values['deb-priority'],
    Description: values.description,
  };
  mkdirSync(join(tree, 'DEBIAN'));
  const fields = Object.entries(control).map(([field, value]) => `${field}: ${value}\n`);
  writeFileSync(join(tree, 'DEBIAN', 'control'), fields.join(''));
  for (const [name, script] of Object.entries({ postinst: values['after-install'], postrm: values['after-remove'] })) {
    cpSync(script, join(tree, 'DEBIAN', name));
    chmodSync(join(tree, 'DEBIAN', name), 0o755);
  }
  // Whatever the builder's umask, everyone can read the installed files and only root can change them.
  run(['chmod', '-R', 'u=rwX,go=rX', tree]);
}

await main(() => {
  const tree = mkdtempSync(join(tmpdir(), 'clpad-deb-'));
  try {
    layOut(tree);
    run(['dpkg-deb', '--root-owner-group', '-Zgzip', '-z6', '--build', tree, values.package]);
  } finally {
    rmSync(tree, { recursive: true });
  }
});
