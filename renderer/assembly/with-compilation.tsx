import { Binary, Cpu, Download, LoaderCircle, SquareFunction } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { findArchitecture } from '../../core/nvidia/architectures';
import { offlineCaveat, offlineName } from '../../core/nvidia/assembler';
import { hasFunctions } from '../../core/nvidia/ptx-text';
import type { Failure } from '../../core/outcome';
import { announceFailure, copyText, NoResult, revealPosition, useSession, workbench } from '../api';
import { Button, Empty, Notice, PanelBar, Select, Stale } from '../ui';
import './assembly.css';
import { tryAgain, useNeed } from './follow';
import {
  type Compilation,
  driverArchOf,
  offlineArchOf,
  useAssembly,
  useAssemblySettings,
  useIsOffline,
  useIsStale,
} from './store';

/** Chooses between the device's driver and each offline architecture. */
export function CompilerPicker() {
  const driverArch = useSession(({ device }) => driverArchOf(device));
  const tools = useAssembly((state) => state.tools);
  const offline = useIsOffline();
  const arch = offlineArchOf(
    useAssemblySettings((settings) => settings.offlineArch),
    tools,
  );
  const options = [
    ...(driverArch ? [{ value: 'driver', label: `NVIDIA ${driverArch} (driver)` }] : []),
    ...(tools?.targets.length ? tools.targets : [arch]).map((value) => {
      const examples = offline && value === arch ? undefined : findArchitecture(value)?.examples;
      return { value, label: examples ? `${offlineName(value)} · ${examples}` : offlineName(value) };
    }),
  ];
  return (
    <Select
      label="NVIDIA target"
      className="grow"
      title={offline ? offlineCaveat : "Built by this device's own driver"}
      value={offline ? arch : 'driver'}
      options={options}
      onChange={(value) =>
        useAssemblySettings.setState(
          value === 'driver' ? { preferOffline: false } : { offlineArch: value, preferOffline: !!driverArch },
        )
      }
    />
  );
}

export const NoKernel = () => (
  <Empty icon={SquareFunction} title="The program has no kernel">
    Declare one with <code>kernel void</code>.
  </Empty>
);

export const Working = ({ title }: { title: string }) => <Empty icon={LoaderCircle} title={title} />;

export function MissingTools({ title, failures }: { title: string; failures: Failure[] }) {
  const [fetching, setFetching] = useState(false);
  const commands = failures.flatMap(({ message }) => /`(.*)`/.exec(message)?.[1] ?? []);
  async function fetchTools() {
    setFetching(true);
    const outcome = await workbench.fetchCudaTools().finally(() => setFetching(false));
    if (outcome.status === 'ok') tryAgain();
    else announceFailure(outcome);
  }
  const action = (
    <>
      {commands.some((command) => command.startsWith('conda')) && (
        <Button
          variant="primary"
          icon={Download}
          disabled={fetching}
          title="Downloads ptxas and nvdisasm from conda-forge, under NVIDIA's licence"
          onClick={() => void fetchTools()}
        >
          {fetching ? 'Fetching…' : "Get NVIDIA's tools"}
        </Button>
      )}
      {commands.length > 0 && <Button onClick={() => void copyText(commands.join('\n'))}>Copy command</Button>}
      <Button onClick={tryAgain}>Try again</Button>
    </>
  );
  return (
    <Empty icon={Cpu} title={title} action={action}>
      {failures.map(({ message }) => (
        <p key={message}>
          {message.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
        </p>
      ))}
    </Empty>
  );
}

function OfflineFailure({ failure: { message, file, line, column } }: { failure: Failure }) {
  const action = file ? (
    <Button onClick={() => void revealPosition({ file, line, column })}>Go to line {line}</Button>
  ) : (
    <Button onClick={tryAgain}>Try again</Button>
  );
  return (
    <div className="padded">
      <Notice tone="warning" actions={action}>
        {message}
      </Notice>
    </div>
  );
}

/** Shows the newest compilation, dimmed when it is out of date, or else says why there is none. */
export function WithCompilation({ children }: { children: (compilation: Compilation) => ReactNode }) {
  useNeed('build');
  const { current, failure, tools } = useAssembly();
  const offline = useIsOffline();
  const hasFile = useSession(({ file }) => file !== undefined);
  const isBroken = useSession(({ report }) => report?.status === 'build-failed');
  // A mistake in the pad is already in Launch, Problems and the status bar.
  const isToldElsewhere = useSession(({ report }) => report?.status !== 'ok' && report?.message === failure?.message);
  const isStale = useIsStale();
  const isEdited = useSession(({ stale }) => stale);
  const isIdle = useSession(({ busy, pending, devices }) => !busy && !pending && devices !== undefined);

  // Becoming stale, or busy, must not redraw the listing.
  const content = useMemo(() => current && children(current), [current, children]);

  if (current?.build.kernels.length === 0 && !hasFunctions(current.ptx)) return <NoKernel />;
  if (current)
    return (
      <>
        {failure && !isBroken && !isToldElsewhere && <OfflineFailure failure={failure} />}
        <Stale stale={isStale}>{content}</Stale>
      </>
    );
  const missing = hasFile && offline ? (tools?.missing ?? []) : [];
  if (missing.length > 0 || (failure && !isBroken))
    return (
      <>
        <PanelBar>
          <CompilerPicker />
        </PanelBar>
        {failure ? (
          <OfflineFailure failure={failure} />
        ) : (
          <MissingTools title="NVIDIA code needs a few tools, and no GPU" failures={missing} />
        )}
      </>
    );
  if (!hasFile || failure || (isIdle && (!offline || isEdited)))
    return (
      <NoResult icon={Binary} title={isBroken ? 'The program does not build' : 'Nothing is built yet'}>
        {isBroken ? 'Mend the errors in Problems, and this panel follows.' : 'Choose Run > Build.'}
      </NoResult>
    );
  return <Working title="Building…" />;
}
