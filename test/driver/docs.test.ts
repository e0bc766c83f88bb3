// Runs the commands and pads that the manual shows, each page in a folder of its own.
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture, folderWith, root } from './support';

const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const textOf = (page: string) => readFileSync(join(root, page), 'utf8');
const blocksOf = (page: string) =>
  [...textOf(page).matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, text]) => ({ language, text }));

/** A block that starts with a comment naming a file is that file. Any other whole pad is run. */
function commandsOf({ language, text }: { language: string; text: string }, path: (name: string) => string): string[] {
  const name = /^\/\/ (\S+\.(?:cl|json))\n/.exec(text)?.[1];
  const isPad = language === 'jsonc' && text.includes('"version"');
  if (name || isPad) writeFileSync(path(name ?? 'shown.json'), text);
  if (isPad) return [`clpad run ${name ?? 'shown.json'}`];
  const lines = text.split('\n');
  if (language === 'console') return lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2));
  // Installing is tested with the packages, and these lines need a GPU.
  return language === 'sh' ? lines.filter((line) => line && !/^(npm|sudo|git|#)|# on NVIDIA/.test(line)) : [];
}

test.each(pages.filter((page) => blocksOf(page).some(({ text }) => /^(\$ )?(clpad|node) |"version"/m.test(text))))(
  'what %s shows works',
  { timeout: 300_000 },
  (page) => {
    const path = folderWith({
      'bin/clpad': `#!/bin/sh\nexec "${process.execPath}" "${join(root, 'dist/cli/clpad.cjs')}" "$@"\n`,
    });
    chmodSync(path('bin/clpad'), 0o755);
    cpSync(fixture('docs'), path(), { recursive: true });
    cpSync(join(root, 'assets/examples'), path('assets/examples'), { recursive: true });
    symlinkSync(join(root, 'dist'), path('dist'));
    const env = { ...process.env, PATH: path('bin') + delimiter + process.env.PATH, XDG_CONFIG_HOME: path('config') };
    for (const block of blocksOf(page)) {
      for (const command of commandsOf(block, path)) {
        const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { cwd: path(), env, encoding: 'utf8' });
        expect(status, `${command}\n${stdout}\n${stderr}`).toBe(Number(/# exits with (\d)/.exec(command)?.[1] ?? 0));
      }
    }
  },
);

test.each(pages)('the links in %s lead somewhere', (page) => {
  const targets = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(root, dirname(page), target)))).toEqual([]);
});
