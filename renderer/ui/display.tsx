import { CircleCheck, CircleX, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { classes } from './classes';
import { useLasting } from './hooks';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger' | 'guess';

const toneIcons: Partial<Record<Tone, LucideIcon>> = { success: CircleCheck, warning: TriangleAlert, danger: CircleX };

export function ToneIcon({ tone }: { tone: Tone }) {
  const Icon = toneIcons[tone] ?? Info;
  return <Icon className={`toned tone-${tone}`} />;
}

export function Badge({ tone = 'neutral', title, children }: { tone?: Tone; title?: string; children: ReactNode }) {
  return (
    <span className={`badge tone-${tone}`} title={title}>
      {children}
    </span>
  );
}

interface EmptyProps {
  icon?: LucideIcon;
  /** Why there is nothing to show. */
  title: string;
  /** What to do about it. */
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <div className="empty-state">
      {Icon && <Icon />}
      <p className="empty-title">{title}</p>
      {children && <div className="empty-text">{children}</div>}
      {action && <div className="empty-action row">{action}</div>}
    </div>
  );
}

interface FigureProps {
  label: string;
  value: ReactNode;
  unit?: string;
  source: 'measured' | 'counted' | 'compiler' | 'driver' | 'calculated' | 'guessed';
  tone?: Tone;
  title?: string;
}

const sourceNames = {
  measured: 'measured',
  counted: 'counted',
  compiler: 'from the compiler',
  driver: 'from the driver',
  calculated: 'calculated',
  guessed: 'guessed',
};

export function Figure({ label, value, unit, source, tone, title }: FigureProps) {
  return (
    <div className="figure" role="group" aria-label={label} title={title}>
      <span className="figure-label">{label}</span>
      <span className={classes('figure-value', tone && `tone-${tone}`)}>
        {value}
        {unit && <span className="figure-unit"> {unit}</span>}
      </span>
      <span className="figure-source">{sourceNames[source]}</span>
    </div>
  );
}

/** Fills its panel, and dims a result that is older than the text. */
export function Stale({ stale: isOld, children }: { stale: boolean; children: ReactNode }) {
  const stale = useLasting(isOld);
  return (
    <div className={classes('stale-frame fill', stale && 'is-stale')}>
      <div className="fill">{children}</div>
      {stale && (
        <span className="stale-mark">
          <Badge tone="warning">Out of date</Badge>
        </span>
      )}
    </div>
  );
}

export function Section({ title, actions, children }: { title: ReactNode; actions?: ReactNode; children?: ReactNode }) {
  return (
    <div className="section">
      <div className="section-head row">
        <h2 className="grow truncate">{title}</h2>
        {actions}
      </div>
      {children}
    </div>
  );
}

/** The strip of controls at the top of a panel. */
export function PanelBar({ children }: { children: ReactNode }) {
  return <div className="panel-bar">{children}</div>;
}

export function Notice({
  tone = 'neutral',
  actions,
  children,
}: {
  tone?: Tone;
  actions?: ReactNode;
  children: ReactNode;
}) {
  return (
    <div className={`notice tone-${tone}`}>
      <ToneIcon tone={tone} />
      <div className="stack grow">
        <div>{children}</div>
        {actions && <div className="action-row">{actions}</div>}
      </div>
    </div>
  );
}
