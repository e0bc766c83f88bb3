import { createBirpc } from 'birpc';
import { createListingReader } from '../../core/nvidia/listing-reader';

createBirpc(createListingReader(), {
  post: (message) => self.postMessage(message),
  on: (receive) => self.addEventListener('message', ({ data }) => receive(data)),
});
