import { serveParent } from '../supervisor/serve';
import { createRewriter } from './rewriter';

serveParent(createRewriter);
