import { findDrivers } from '../native-bridge/workbench/supervisor/drivers';
import { pool } from './workers';

const args = process.argv.slice(2);
const needsDriver =
  /^(devices|build|run|bench|tune|export)$/.test(args[0] ?? '') &&
  !args.some((arg) => /^(--target|--help$|-h$)/.test(arg));

// Drivers are slow to load, so their workers start before the rest of this program is even evaluated.
try {
  if (needsDriver) for (const driver of findDrivers()) if (!driver.isEmulator) pool.main(driver);
} catch {
  // The command meets the same fault again, and reports it.
}
void import('./program');
