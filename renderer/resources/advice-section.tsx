import { useEffect, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { type Advice, checkAgainstSource } from '../../core/nvidia/advice';
import type { SourceLine } from '../../core/nvidia/listing';
import { spillBytes } from '../../core/nvidia/sweep';
import { fileName } from '../../core/pad/names';
import { FixButtons, loadModel, loadMonaco, modelOf, revealPosition, useDocuments } from '../api';
import { useNeed } from '../assembly/follow';
import { readerOf, useAnswer, useHeld } from '../assembly/reader';
import { type Compilation, ptxOf, sassOf, useIsBehind } from '../assembly/store';
import { Section, ToneIcon, useLasting } from '../ui';

const markerOwner = 'nvidia-advice';
/** One list for the usual case, in which a new build need not touch the editor's markers. */
const noAdvice: Advice[] = [];

/** Reads headers that have advice and no tab, since a line's text can rule advice out or give it a fix. */
function useSourcesOf(advice: Advice[]): void {
  useEffect(() => {
    for (const file of new Set(advice.map((item) => item.file))) if (file) void loadModel(file);
  }, [advice]);
}

/** Underlines each line that has advice. First shown beside a newer text, it cannot tell where those have gone. */
function Markers({ advice: newest, activeFile }: { advice: Advice[]; activeFile?: string }) {
  const isCurrent = !useIsBehind();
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

function askAdvice(compilation: Compilation) {
  const [ptx, sass] = [ptxOf(compilation), sassOf(compilation)];
  return readerOf(ptx.length + (sass?.length ?? 0)).advice({ kernels: compilation.build.kernels, ptx, sass });
}

function useAdvice(compilation: Compilation): Advice[] {
  useNeed(
    'sass',
    compilation.build.kernels.some(({ resources }) => resources && spillBytes(resources) > 0),
  );
  // Advice without its lines would flash by, so the last stays unless the lines are slow to come.
  const isSlow = useLasting(!compilation.linked);
  const found = useAnswer(useHeld(compilation, isSlow || compilation.linked !== undefined), askAdvice);
  const models = useDocuments(useShallow(({ documents }) => Object.values(documents).map(({ model }) => model)));
  return useMemo(() => {
    function lineText({ file, line }: SourceLine) {
      const model = models.find((other) => other === modelOf(file));
      return model && line <= model.getLineCount() ? model.getLineContent(line) : undefined;
    }
    const advice = checkAgainstSource(found?.answer ?? [], lineText);
    return advice.length > 0 ? advice : noAdvice;
  }, [found, models]);
}

export function AdviceSection({ compilation, kernel }: { compilation: Compilation; kernel: string }) {
  const advice = useAdvice(compilation);
  useSourcesOf(advice);
  const activeFile = useDocuments(({ active }) => active);
  return (
    <>
      <Markers key={activeFile} advice={advice} activeFile={activeFile} />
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
