import { Bug } from 'lucide-react';
import { actorOf, titleOf } from '../../core/check/words';
import { formatCount } from '../../core/format';
import type { Remark, RemarkSite } from '../../core/run/report';
import { placeText } from '../../core/session/problems';
import { revealPosition } from '../api';
import { debugFinding } from '../debug/actions';
import { Badge, IconButton, type Tone, ToneIcon } from '../ui';

function Site({ site }: { site: RemarkSite }) {
  const { file, line, column, action } = site;
  return (
    <button
      type="button"
      className="check-site"
      title={file}
      disabled={!file}
      onClick={() => file && void revealPosition({ file, line, column })}
    >
      <span className="check-place mono">{file ? placeText(file, line, column) : 'no line known'}</span>
      {action && <span className="muted">{`${actorOf(site)} ${action}`}</span>}
    </button>
  );
}

export function RemarkRow({ remark, tone }: { remark: Remark; tone: Tone }) {
  const { kind, message, kernel, count = 1, file, line, column } = remark;
  const sites: RemarkSite[] = remark.sites ?? (file ? [{ file, line, column, action: '' }] : []);
  return (
    <li className="check-remark">
      <ToneIcon tone={tone} />
      <div className="grow">
        <div className="check-heading">
          <strong>{titleOf(kind)}</strong>
          {kernel && <span className="muted">in {kernel}</span>}
          {count > 1 && <Badge>{formatCount(count)} times</Badge>}
          {sites.map((site, index) => (
            <span key={index} className="row">
              <Site site={site} />
              {site.workItem && (
                <IconButton icon={Bug} label="Debug this work-item" onClick={() => debugFinding(remark, site)} />
              )}
            </span>
          ))}
        </div>
        <p className="check-message">{message}</p>
      </div>
    </li>
  );
}
