import { serveParent } from '../../common/process/serve';
import { createRewriter } from './rewriter';

serveParent(createRewriter);
