// Quick fixes that need the files around a program: a folder to include from, a header to put in front.
import type { Diagnostic } from '../../../core/build/report';
import { extensionOf } from '../../../core/pad/names';
import { predefinedMacros } from '../../../core/source/predefined';
import { loadProject } from '../../common/program/project';
import { sourceInputOf } from '../../common/program/source-input';
import { explainBuild, type FileSearch } from '../../common/source/explain';
import { loadModel } from '../../common/source/load-model';
import { reachableFrom } from '../bundle/network-share';
import { Reader, type ReadRules } from '../bundle/reader';
import { headerFolder, includableExtensions, type NearbyFile, nearbyFiles } from './nearby-files';
import type { FailedBuild } from './protocol';

function searchAround(includePaths: string[], mayReach: ReadRules['mayReach']): FileSearch {
  const listings = new Map<string, NearbyFile[]>();
  const around = (source: string) => {
    const files = listings.get(source) ?? nearbyFiles(source, includePaths, mayReach);
    listings.set(source, files);
    return files;
  };
  return {
    headerFolder: (name, from) => headerFolder(name, from, mayReach),
    filesDefining: (names, source) =>
      around(source)
        .filter(({ path }) => includableExtensions.includes(extensionOf(path)))
        .map((file) => ({ path: file.path, count: names.filter((name) => file.names.has(name)).length }))
        .filter(({ count }) => count > 0)
        .sort((a, b) => b.count - a.count)
        .map(({ path }) => path),
    macroValue: (name, source) =>
      around(source)
        .map(({ names }) => names.get(name))
        .find((value) => value !== undefined),
  };
}

export async function explainNearby({ job, ...build }: FailedBuild): Promise<Diagnostic[]> {
  const bundled = loadProject(job);
  const predefined = predefinedMacros(build.traits, bundled.flags);
  const model = await loadModel(bundled.sources.map((source) => sourceInputOf(bundled, source, predefined)));
  const mayReach = reachableFrom(job.bundle.file);
  // The program's own files stay as they were built. Others are read without consent, and only a fix comes of them.
  const texts = new Reader(job.bundle.texts, { mayRead: () => true, mayReach });
  return explainBuild(
    { ...build, model, project: { ...bundled, texts } },
    searchAround(bundled.includePaths, mayReach),
  );
}
