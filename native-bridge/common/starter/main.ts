// What Node starts for each of our programs. Compiling a bundle takes longer than Node's own start, so V8's code for it
// is kept between runs. Node can do that itself only from version 22, and only for a process that is not killed.
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { CodeCache } from './code-cache';

declare const bundle: { name: string; digest: string };

const filename = `${__dirname}/${bundle.name}`;
const cache = new CodeCache(bundle);
const source = `(function (require, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
const script = new Script(source, { filename, cachedData: cache.read() });
if (script.cachedDataRejected) cache.forget();
globalThis.keepCompiledCode = (work) => cache.cover(work, () => script.createCachedData());
script.runInThisContext()(require, filename, __dirname);
