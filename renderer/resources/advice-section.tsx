import { useEffect, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { type Advice, adviceFor } from '../../core/nvidia/advice';
import type { SourceLine } from '../../core/nvidia/listing';
import { spillBytes } from '../../core/nvidia/sweep';
import { fileName } from '../../core/pad/names';
import { FixButtons, loadModel, loadMonaco, modelOf, revealPosition, useDocuments } from '../api';
import { useNeed } from '../assembly/follow';
import type { Compilation } from '../assembly/store';
import { Section, ToneIcon } from '../ui';

const markerOwner = 'nvidia-advice';

/** Reads headers that have advice and no tab, since a line's text can rule advice out or give it a fix. */
function useSourcesOf(advice: Advice[]): void {
  useEffect(() => {
    for (const file of new Set(advice.map((item) => item.file))) if (file) void loadModel(file);
  }, [advice]);
}

/** Underlines each line that has advice. */
function useMarkers(advice: Advice[]): void {
  const activeFile = useDocuments(({ active }) => active);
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
}

export function AdviceSection({ compilation, kernel }: { compilation: Compilation; kernel: string }) {
  const { build, listing, sass } = compilation;
  useNeed(
    'sass',
    build.kernels.some(({ resources }) => resources && spillBytes(resources) > 0),
  );
  const models = useDocuments(useShallow(({ documents }) => Object.values(documents).map(({ model }) => model)));
  const advice = useMemo(() => {
    function lineText({ file, line }: SourceLine) {
      const model = models.find((other) => other === modelOf(file));
      return model && line <= model.getLineCount() ? model.getLineContent(line) : undefined;
    }
    return adviceFor({
      kernels: build.kernels,
      ptx: listing,
      sass: sass?.status === 'ok' ? sass.listing : undefined,
      lineText,
    });
  }, [build, listing, sass, models]);
  useSourcesOf(advice);
  useMarkers(advice);
  const shown = advice.filter((item) => item.kernel === kernel);
  if (shown.length === 0) return null;
  return (
    <Section title="Advice">
      <ul className="advice stack" aria-label="Advice">
        {shown.map(({ file, line, message, fixes = [] }, index) => (
          <li key={index}>
            <ToneIcon tone="warning" />
            <div className="stack grow">
              <p>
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
                <div className="actions">
                  <FixButtons fixes={fixes} />
                </div>
              )}
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}
