import { Download, FileCode, Pin } from 'lucide-react';
import { useCallback, useEffect, useMemo, useState } from 'react';
import { offlineCaveat, sassCaveat } from '../../core/nvidia/assembler';
import { linesOf, type Listing } from '../../core/nvidia/listing';
import { costsBySource, viewOf } from '../../core/nvidia/listing-view';
import { runCommand, useDocuments } from '../api';
import { IconButton, PanelBar, Stale } from '../ui';
import { useNeed } from './follow';
import { KernelPicker, useKernelFilter } from './kernel-picker';
import { linksOf, useFocus, useListingLink } from './link';
import { ListingFooter } from './listing-footer';
import { LiveRegisters } from './live-registers';
import { SourceGutter } from './source-gutter';
import { chooseKernel, type Compilation, languageNames, useAssembly, useAssemblySettings } from './store';
import { type Editor, Viewer, wholeLine } from './viewer';
import { MissingTools, WithCompilation, Working } from './with-compilation';

/** Moving the source's cursor into another kernel shows that kernel. */
function useKernelAtCursor({ build }: Compilation, listing: Listing, shown: string | undefined): void {
  useEffect(
    () =>
      useFocus.subscribe(({ cursor }, before) => {
        const [at] = cursor?.origins ?? [];
        if (!at || shown === undefined || cursor === before.cursor) return;
        const reaches = (kernel: string) =>
          linesOf(listing, kernel).some(({ origins }) =>
            origins?.some(({ file, line }) => line === at.line && file === at.file),
          );
        const kernel = [shown, ...build.kernels.map(({ name }) => name)].find(reaches);
        if (kernel !== undefined && kernel !== shown) chooseKernel(kernel);
      }),
    [build, listing, shown],
  );
}

function Caveat({ compilation, listing }: { compilation: Compilation; listing: Listing }) {
  const { compiler, arch, linked } = compilation;
  const isSass = listing.language === 'sass';
  if (compiler === 'offline')
    return (
      <p className="caveat truncate" title={`${offlineCaveat} ${isSass ? sassCaveat(compiler) : ''}`}>
        Offline {arch}: not the driver's compiler
      </p>
    );
  const text = linked && linked.status !== 'ok' ? `No source lines: ${linked.message}` : isSass && sassCaveat(compiler);
  return text ? <p className="caveat">{text}</p> : null;
}

function LinkedListing({ compilation, listing }: { compilation: Compilation; listing: Listing }) {
  const name = languageNames[listing.language];
  const raw = useAssemblySettings((settings) => settings.raw);
  const kernel = useKernelFilter(compilation);
  const activeFile = useDocuments(({ active }) => active);
  const isPinned = useAssembly(({ pinned }) => pinned?.build === compilation.build);
  const [editor, setEditor] = useState<Editor>();

  const view = useMemo(() => viewOf(listing, { kernel, raw }), [listing, kernel, raw]);
  const shownCosts = useMemo(() => costsBySource(view.rows), [view]);
  const { colourOf } = linksOf(listing);
  useListingLink(editor, view, shownCosts);
  useKernelAtCursor(compilation, listing, kernel);

  const decorate = useCallback(
    (row: number) => {
      const { origins = [], operation } = view.rows[row] ?? {};
      const origin = origins.find(({ file }) => file === activeFile) ?? origins[0];
      return [
        ...(origin ? [wholeLine(row + 1, { className: `link-line ${colourOf(origin)}` })] : []),
        ...(operation?.marks.includes('spill') ? [wholeLine(row + 1, { marginClassName: 'spill-margin' })] : []),
      ];
    },
    [view, colourOf, activeFile],
  );
  const liveCount = useCallback((row: number) => String(view.rows[row]?.liveRegisters ?? ''), [view]);
  const goTo = (row: number) => {
    editor?.setPosition({ lineNumber: row + 1, column: 1 });
    editor?.revealLineInCenter(row + 1);
    editor?.focus();
  };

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
            onClick={() => runCommand(`nvidia.save.${listing.language}`)}
          />
        </span>
      </PanelBar>
      <Caveat compilation={compilation} listing={listing} />
      <LiveRegisters rows={view.rows} onGoTo={goTo} />
      <Viewer
        label={name}
        view={view}
        subject={`${compilation.job.file} ${kernel} ${raw}`}
        decorate={decorate}
        margin={listing.language === 'sass' ? liveCount : undefined}
        onEditor={setEditor}
      />
      <ListingFooter rows={view.rows} />
      <SourceGutter listing={listing} shownCosts={shownCosts} />
    </>
  );
}

export const PtxPanel = () => (
  <WithCompilation>
    {(compilation) => <LinkedListing compilation={compilation} listing={compilation.listing} />}
  </WithCompilation>
);

/** The last listing stays, dimmed, while the next build is disassembled. */
function SassListing({ compilation }: { compilation: Compilation }) {
  useNeed('sass');
  const [shown, setShown] = useState(compilation);
  if (compilation.sass && compilation !== shown) setShown(compilation);
  const { sass } = shown;
  if (!sass) return <Working title="Disassembling…" />;
  if (sass.status !== 'ok') return <MissingTools title="There is no SASS" failures={[sass]} />;
  return (
    <Stale stale={shown !== compilation}>
      <LinkedListing compilation={shown} listing={sass.listing} />
    </Stale>
  );
}

export const SassPanel = () => (
  <WithCompilation>{(compilation) => <SassListing compilation={compilation} />}</WithCompilation>
);
