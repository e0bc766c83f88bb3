import { Recent } from '../recent';
import { diffListings, type DiffRow, viewOfDiff } from './diff';
import { type AssemblyLanguage, type Listing, linesOf, type Operation, type SourceLine } from './listing';
import {
  findDefinition,
  foldsOf,
  instructionMix,
  type ListingView,
  pressureProfile,
  type RowRange,
  viewOf,
} from './listing-view';
import { parsePtx } from './ptx';
import { type RowValues, rowValues } from './row-values';
import { parseSass } from './sass';
import { type SourceLinks, sourceLinks } from './source-links';
import { unresolvedIn } from './unresolved';

export interface DisplayRequest {
  language: AssemblyLanguage;
  code: string;
  /** Asks for the differences from this earlier code. */
  earlierCode?: string;
  /** Left out, the whole program is shown. */
  kernel?: string;
  raw?: boolean;
}

/** All that a viewer needs. It holds no object for each row, so that a long one crosses between threads quickly. */
export interface Display {
  text: string;
  origins: RowValues<SourceLine[]>;
  operations: RowValues<Operation>;
  liveRegisters: RowValues<number>;
  folds: RowRange[];
  mix: ReturnType<typeof instructionMix>;
  pressure: ReturnType<typeof pressureProfile>;
  links: SourceLinks;
  diff?: { changes: RowValues<DiffRow['change']>; added: number; removed: number };
}

const parsers = { ptx: parsePtx, sass: parseSass };
const pressureColumns = 240;

function withUncounted(listing: Listing): Listing {
  for (const { lines } of unresolvedIn(listing).keys()) for (const line of lines) line.isUncounted = true;
  return listing;
}

/** Answers questions about the text of PTX and SASS, in plain data, on whichever thread holds it. */
export function createListingReader() {
  // The current and the pinned build's.
  const parsed = { ptx: new Recent<string, Listing>(3), sass: new Recent<string, Listing>(2) };
  const parse = (language: AssemblyLanguage, code: string) =>
    parsed[language].get(code) ?? parsed[language].set(code, withUncounted(parsers[language](code)));

  function read({ language, code, earlierCode, kernel, raw = false }: DisplayRequest) {
    const listing = parse(language, code);
    const diff = earlierCode === undefined ? undefined : diffListings(parse(language, earlierCode), listing, kernel);
    const view: ListingView = diff ? viewOfDiff(language, diff) : viewOf(listing, { kernel, raw });
    return { listing, diff, view };
  }

  return {
    display(request: DisplayRequest): Display {
      const { listing, diff, view } = read(request);
      const { rows } = view;
      // A diff leaves rows out, and they still cost.
      const counted = diff && (request.kernel === undefined ? listing.lines : linesOf(listing, request.kernel));
      return {
        text: view.text,
        origins: rowValues(rows, ({ origins }) => origins),
        operations: rowValues(rows, ({ operation }) => operation),
        liveRegisters: rowValues(rows, ({ liveRegisters }) => liveRegisters),
        folds: foldsOf(view),
        mix: instructionMix(rows),
        pressure: pressureProfile(rows, pressureColumns),
        links: sourceLinks(listing, rows, counted),
        diff: diff && {
          changes: rowValues(diff.rows, ({ change }) => change),
          added: diff.added,
          removed: diff.removed,
        },
      };
    },

    definition: (request: DisplayRequest, word: string, row: number) => findDefinition(read(request).view, word, row),
  };
}

export type ListingReader = ReturnType<typeof createListingReader>;
