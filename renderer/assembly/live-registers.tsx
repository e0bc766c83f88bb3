import type { Display } from '../../core/nvidia/listing-reader';

/** Live registers from the first instruction to the last, with spills marked. A click goes to that place. */
export function LiveRegisters({ profile, onGoTo }: { profile: Display['pressure']; onGoTo: (row: number) => void }) {
  const peak = profile.reduce((most, part) => (part.live > most.live ? part : most), {
    row: 0,
    live: 0,
    spills: false,
  });
  if (peak.live === 0) return null;
  const outline = profile.map(({ live }, index) => `V${peak.live - live}H${index + 1}`).join('');
  return (
    <div className="live-registers">
      <button
        type="button"
        title="The margin counts live registers at each instruction. Click to go to the peak."
        onClick={() => onGoTo(peak.row)}
      >
        <span className="muted">Live registers</span>
        peak {peak.live}
      </button>
      <svg
        role="img"
        aria-label="Live registers along the code"
        viewBox={`0 0 ${profile.length} ${peak.live}`}
        preserveAspectRatio="none"
        onClick={({ clientX, currentTarget }) => {
          const { left, width } = currentTarget.getBoundingClientRect();
          onGoTo(profile[Math.floor(((clientX - left) / width) * profile.length)]?.row ?? 0);
        }}
      >
        <path className="live-area" d={`M0 ${peak.live}${outline}V${peak.live}`} />
        <path
          className="live-spills"
          d={profile.map(({ spills }, index) => (spills ? `M${index} ${peak.live}h1` : '')).join('')}
        />
      </svg>
    </div>
  );
}
