import { Download, FileCode, Pin } from 'lucide-react';
import { useCallback, useState } from 'react';
import { offlineCaveat, sassCaveat } from '../../core/nvidia/assembler';
import type { AssemblyLanguage } from '../../core/nvidia/listing';
import { valueAt } from '../../core/nvidia/row-values';
import { linkAt } from '../../core/nvidia/source-links';
import { isSameFile, runCommand, useDocuments } from '../api';
import { SampleSummary, useSassSamples } from '../counters/sass-samples';
import { IconButton, PanelBar, Stale } from '../ui';
import { type Editor, wholeLine } from './decorations';
import { useNeed } from './follow';
import { KernelPicker, useKernelFilter } from './kernel-picker';
import { tint, useListingLink } from './link';
import { ListingFooter } from './listing-footer';
import { LiveRegisters } from './live-registers';
import { MissingTools } from './missing-tools';
import { useHeld } from './reader';
import { type Shown, useShown } from './shown';
import { SourceGutter } from './source-gutter';
import { type Compilation, languageNames, ptxOf, useAssembly, useAssemblySettings } from './store';
import { UnresolvedNotice } from './unresolved';
import { Viewer } from './viewer';
import { WithCompilation } from './with-compilation';
import { Working } from './working';

function Caveat({ compilation, language }: { compilation: Compilation; language: AssemblyLanguage }) {
  const { compiler, arch, linked } = compilation;
  const isSass = language === 'sass';
  if (compiler === 'offline')
    return (
      <p className="caveat truncate" title={`${offlineCaveat} ${isSass ? sassCaveat(compiler) : ''}`}>
        Offline {arch}: not the driver's compiler
      </p>
    );
  const text = linked && linked.status !== 'ok' ? `No source lines: ${linked.message}` : isSass && sassCaveat(compiler);
  return text ? <p className="caveat">{text}</p> : null;
}

function LinkedListing({ shown, file }: { shown: Shown; file: string }) {
  const { language } = shown.question;
  const { origins, operations, liveRegisters, links, pressure, mix } = shown.answer;
  const activeFile = useDocuments(({ active }) => active);
  const [editor, setEditor] = useState<Editor>();
  useListingLink(editor, shown);
  const { samples, marksAt } = useSassSamples(shown);

  const decorate = useCallback(
    (row: number) => {
      const chain = valueAt(origins, row) ?? [];
      const link = linkAt(links, chain.find((origin) => isSameFile(origin.file, activeFile)) ?? chain[0]);
      const spills = valueAt(operations, row)?.marks.includes('spill');
      return [
        ...(link ? [tint(row + 1, link)] : []),
        ...(spills ? [wholeLine(row + 1, { marginClassName: 'spill-margin' })] : []),
        ...marksAt(row),
      ];
    },
    [origins, operations, links, activeFile, marksAt],
  );
  const liveCount = useCallback((row: number) => String(valueAt(liveRegisters, row) ?? ''), [liveRegisters]);
  const goTo = (row: number) => {
    editor?.setPosition({ lineNumber: row + 1, column: 1 });
    editor?.revealLineInCenter(row + 1);
    editor?.focus();
  };

  return (
    <>
      <LiveRegisters profile={pressure} onGoTo={goTo} />
      <SampleSummary samples={samples} onGoTo={goTo} />
      <Viewer
        label={languageNames[language]}
        shown={shown}
        file={file}
        decorate={decorate}
        margin={language === 'sass' ? liveCount : undefined}
        onEditor={setEditor}
      />
      <ListingFooter mix={mix} />
    </>
  );
}

interface ListingProps {
  compilation: Compilation;
  language: AssemblyLanguage;
  code: string;
  /** A newer build's is on its way. */
  isBehind?: boolean;
}

function Listing({ compilation, language, code, isBehind = false }: ListingProps) {
  const name = languageNames[language];
  const raw = useAssemblySettings((settings) => settings.raw);
  const isPinned = useAssembly(({ pinned }) => pinned?.build === compilation.build);
  const kernel = useKernelFilter(compilation);
  const { shown, isLate } = useShown({ language, code, kernel, raw });
  // Line information changes no instruction, so the wait for it dims nothing.
  const isOld = isBehind || (isLate && shown?.question.code !== compilation.ptx);
  return (
    <>
      <PanelBar>
        <KernelPicker compilation={compilation} />
        <span className="icon-row">
          <IconButton
            icon={FileCode}
            label="Show directives"
            aria-pressed={raw}
            onClick={() => useAssemblySettings.setState({ raw: !raw })}
          />
          <IconButton
            icon={Pin}
            label="Pin this build for Diff"
            aria-pressed={isPinned}
            onClick={() => runCommand(isPinned ? 'nvidia.unpin' : 'nvidia.pin')}
          />
          <IconButton
            icon={Download}
            label={`Save this ${name}`}
            onClick={() => runCommand(`nvidia.save.${language}`)}
          />
        </span>
      </PanelBar>
      <Caveat compilation={compilation} language={language} />
      <UnresolvedNotice compilation={compilation} kernel={kernel} />
      {shown ? (
        <Stale stale={isOld}>
          <LinkedListing shown={shown} file={compilation.job.file} />
          <SourceGutter
            language={language}
            links={shown.answer.links}
            isLinked={compilation.linked !== undefined && !isBehind && !isLate}
          />
        </Stale>
      ) : (
        <Working title={`Reading the ${name}…`} />
      )}
    </>
  );
}

export const PtxPanel = () => (
  <WithCompilation>
    {(compilation) => <Listing compilation={compilation} language="ptx" code={ptxOf(compilation)} />}
  </WithCompilation>
);

/** The last listing stays, dimmed, while the next build is disassembled. */
function SassListing({ compilation }: { compilation: Compilation }) {
  useNeed('sass');
  const held = useHeld(compilation, compilation.sass !== undefined);
  const { sass } = held;
  if (!sass) return <Working title="Disassembling…" />;
  if (sass.status !== 'ok') return <MissingTools title="There is no SASS" failures={[sass]} />;
  return <Listing compilation={held} language="sass" code={sass.sass} isBehind={held !== compilation} />;
}

export const SassPanel = () => (
  <WithCompilation>{(compilation) => <SassListing compilation={compilation} />}</WithCompilation>
);
