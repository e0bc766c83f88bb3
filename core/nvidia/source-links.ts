import { linesOf, type Listing, type ListingLine, type SourceLine } from './listing';
import { costsBySource, type LineCost } from './listing-view';

/** What ties one source line to the rows on screen. */
export interface SourceLink extends LineCost {
  /** Its place among its file's lines that have code. It is the whole program's, so no filter changes a colour. */
  rank: number;
  /** Every kernel that reaches it. */
  kernels: string[];
}

/** By file, then by line. */
export type SourceLinks = Map<string, Map<number, SourceLink>>;

export const linkAt = (links: SourceLinks, origin?: SourceLine) => origin && links.get(origin.file)?.get(origin.line);

/**
 * Every source line of a program, with its `rows` among those shown. A line that several kernels inline has the cost
 * that it has in `counted`, or else in the whole program.
 */
export function sourceLinks(listing: Listing, shown: readonly ListingLine[], counted = shown): SourceLinks {
  const shownCosts = costsBySource(shown);
  const countedCosts = counted === shown ? shownCosts : costsBySource(counted);
  const links: SourceLinks = new Map();
  for (const [file, costs] of costsBySource(listing.lines)) {
    const inOrder = [...costs].sort(([a], [b]) => a - b);
    const entries = inOrder.map(([line, cost], rank): [number, SourceLink] => {
      const { instructions, marks } = countedCosts.get(file)?.get(line) ?? cost;
      return [line, { instructions, marks, rank, rows: shownCosts.get(file)?.get(line)?.rows ?? [], kernels: [] }];
    });
    links.set(file, new Map(entries));
  }
  for (const { name } of listing.functions.filter(({ isKernel }) => isKernel)) {
    for (const { origins = [] } of linesOf(listing, name)) {
      for (const origin of origins) {
        const kernels = linkAt(links, origin)?.kernels;
        if (kernels?.at(-1) !== name) kernels?.push(name);
      }
    }
  }
  return links;
}
