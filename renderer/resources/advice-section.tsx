import { useEffect } from 'react';
import type { Advice } from '../../core/nvidia/advice';
import { fileName } from '../../core/pad/names';
import { FixButtons, loadMonaco, modelOf, revealPosition, useDocuments } from '../api';
import { useHeld } from '../assembly/reader';
import { type Compilation, useIsBehind } from '../assembly/store';
import { Section, ToneIcon, useLasting } from '../ui';

const markerOwner = 'nvidia-advice';
/** One list for the usual case, in which a new build need not touch the editor's markers. */
const noAdvice: Advice[] = [];

/** Underlines each line that has advice. First shown beside a newer text, it cannot tell where those have gone. */
function Markers({ advice: newest, isReady, activeFile }: { advice: Advice[]; isReady: boolean; activeFile?: string }) {
  const isCurrent = !useIsBehind() && isReady;
  const advice = useHeld(isCurrent ? newest : noAdvice, isCurrent);
  useEffect(() => {
    void loadMonaco().then((monaco) => {
      const model = modelOf(activeFile ?? '');
      const markers = advice.flatMap(({ file, line, message }) => {
        if (!model || file !== activeFile || line === undefined || line > model.getLineCount()) return [];
        const columns = {
          startColumn: model.getLineFirstNonWhitespaceColumn(line),
          endColumn: model.getLineMaxColumn(line),
        };
        return [
          {
            severity: monaco.MarkerSeverity.Info,
            source: 'NVIDIA',
            message,
            startLineNumber: line,
            endLineNumber: line,
            ...columns,
          },
        ];
      });
      if (model) monaco.editor.setModelMarkers(model, markerOwner, markers);
    });
    return () => void loadMonaco().then((monaco) => monaco.editor.removeAllMarkers(markerOwner));
  }, [advice, activeFile]);
  return null;
}

export function AdviceSection({ compilation, kernel }: { compilation: Compilation; kernel: string }) {
  // The last build's advice stays until this one's comes, unless that is slow.
  const hasCome = compilation.advice !== undefined;
  const isSlow = useLasting(!hasCome);
  const advice = useHeld(compilation.advice?.length ? compilation.advice : noAdvice, hasCome || isSlow);
  const activeFile = useDocuments(({ active }) => active);
  return (
    <>
      <Markers key={activeFile} advice={advice} isReady={hasCome} activeFile={activeFile} />
      <AdviceList shown={advice.filter((item) => item.kernel === kernel)} />
    </>
  );
}

function AdviceList({ shown }: { shown: Advice[] }) {
  if (shown.length === 0) return null;
  return (
    <Section title="Advice">
      <ul className="advice stack" aria-label="Advice">
        {shown.map(({ file, line, message, fixes = [] }, index) => (
          <li key={index} className="stack">
            <p>
              <ToneIcon tone="warning" />
              {file && (
                <button
                  type="button"
                  className="advice-place"
                  title={file}
                  onClick={() => void revealPosition({ file, line })}
                >
                  {fileName(file)}:{line}
                </button>
              )}
              {message}
            </p>
            {fixes.length > 0 && (
              <div className="action-row">
                <FixButtons fixes={fixes} />
              </div>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
