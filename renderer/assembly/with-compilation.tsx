import { Binary, SquareFunction } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { hasFunctions } from '../../core/nvidia/ptx-text';
import type { Failure } from '../../core/outcome';
import { building } from '../../core/session/task';
import { isCurrent, NoResult, revealPosition, runCommand, showPanel, useSession } from '../api';
import { Button, Empty, Notice, PanelBar, Stale } from '../ui';
import './assembly.css';
import { CompilerPicker } from './compiler-picker';
import { tryAgain, useNeed } from './follow';
import { MissingTools } from './missing-tools';
import { type Compilation, useAssembly, useIsBehind, useIsOffline } from './store';
import { Working } from './working';

export const NoKernel = () => (
  <Empty icon={SquareFunction} title="The program has no kernel">
    Declare one with <code>kernel&nbsp;void</code>.
  </Empty>
);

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

const useIsBroken = () => useSession(({ report }) => report?.status === 'build-failed');

function NoCompilation() {
  const { failure, tools } = useAssembly();
  const offline = useIsOffline();
  const isBroken = useIsBroken();
  const hasFile = useSession(({ file }) => file !== undefined);
  const isEdited = useSession((session) => !isCurrent(session, session.report));
  const isIdle = useSession(({ busy, pending, devices }) => !busy && !pending && devices !== undefined);
  const isDeviceAtWork = useSession(({ busy }) => busy !== undefined && busy.task !== building);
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
  if (offline && isDeviceAtWork && !failure)
    return (
      <Working title="Waiting for the device…">The offline build comes after its work, so as not to slow it.</Working>
    );
  if (hasFile && !failure && (!isIdle || (offline && !isEdited))) return <Working title="Building…" />;
  return isBroken ? (
    <NoResult
      icon={Binary}
      title="The program does not build"
      action={<Button onClick={() => showPanel('problems', { focus: true })}>Show problems</Button>}
    >
      This panel fills in once it does.
    </NoResult>
  ) : (
    <NoResult
      icon={Binary}
      title="Nothing is built yet"
      action={<Button onClick={() => runCommand('run.build')}>Build</Button>}
    >
      Build the program to see what NVIDIA's compiler makes of it.
    </NoResult>
  );
}

/** Shows the newest compilation, dimmed when it is out of date, or else says why there is none. */
export function WithCompilation({ children }: { children: (compilation: Compilation) => ReactNode }) {
  useNeed('build');
  const current = useAssembly((state) => state.current);
  const failure = useAssembly((state) => state.failure);
  const isBroken = useIsBroken();
  // A mistake in the pad is already in Launch, Problems and the status bar.
  const isToldElsewhere = useSession(({ report }) => report?.status !== 'ok' && report?.message === failure?.message);
  const isStale = useIsBehind();

  // Becoming stale must not redraw the listing.
  const content = useMemo(() => current && children(current), [current, children]);

  if (!current) return <NoCompilation />;
  if (current.build.kernels.length === 0 && !hasFunctions(current.ptx)) return <NoKernel />;
  return (
    <>
      {failure && !isBroken && !isToldElsewhere && <OfflineFailure failure={failure} />}
      <Stale stale={isStale}>{content}</Stale>
    </>
  );
}
