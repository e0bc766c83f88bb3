import './assembly.css';
import { DiffViewer } from './diff-viewer';
import { useShown } from './shown';
import { Viewer } from './viewer';
import { Working } from './working';

interface PlainListingProps {
  label: string;
  code: string;
  earlierCode?: string;
}

/** PTX of another build than the editor's, or its differences from an earlier one. Nothing links it to the source. */
export function PlainListing({ label, code, earlierCode }: PlainListingProps) {
  const { shown, isLate } = useShown({ language: 'ptx', code, earlierCode });
  if (!shown || isLate) return <Working title="Reading the PTX…" />;
  if (earlierCode === undefined) return <Viewer label={label} shown={shown} />;
  return <DiffViewer label={label} shown={shown} />;
}
