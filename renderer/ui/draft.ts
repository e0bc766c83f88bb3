// A field holds what is typed until Enter or blur. Only the focused field can hold a draft, so there is at most one.

let commit: (() => void) | undefined;

/** Gives the function that withdraws it. */
export function offerDraft(commitIt: () => void): () => void {
  commit = commitIt;
  return () => {
    if (commit === commitIt) commit = undefined;
  };
}

/** Applies what is being typed. Call it before anything that reads the pad, or that changes which pad the form edits. */
export function commitDraft(): void {
  const offered = commit;
  commit = undefined;
  offered?.();
}
