import { stopped } from '../../core/cancellation';
import { chooseDevice, DRIVER_ADVICE } from '../../core/device/choose';
import type { Device, DeviceList, DeviceSummary } from '../../core/device/device';
import { deviceTypeOf } from '../../core/device/traits';
import { Refusal } from '../../core/outcome';
import { type Driver, findDrivers } from './supervisor/drivers';
import type { Pool, DeviceAddress } from './supervisor/pool';

export interface AddressedDevice extends Device, DeviceAddress {}

interface Listing {
  devices: AddressedDevice[];
  problems: DeviceList['problems'];
}

const listingSeconds = Number(process.env.CLPAD_LISTING_SECONDS) || 15;

export const summaryOf = ({ index, name, platform, type }: Device): DeviceSummary => ({ index, name, platform, type });

/** Lists each driver's devices in its own worker, which then stays to do the first job. */
export class Devices {
  private drivers = findDrivers();
  private readonly listings = new Map<Driver, Promise<Listing>>();

  constructor(private readonly pool: Pool) {}

  /** A loaded driver never notices new hardware, so this starts from new processes. */
  refresh(): void {
    for (const worker of this.pool.workers) if (!worker.isBusy) worker.kill(stopped);
    this.drivers = findDrivers();
    this.listings.clear();
  }

  async list(): Promise<DeviceList> {
    const { devices, problems } = await this.all();
    const lack = devices.length > 0 ? 'Only the emulator was found, which is slow.' : 'No OpenCL device was found.';
    const advice = { driver: 'OpenCL', message: `${lack} ${DRIVER_ADVICE}` };
    return {
      devices: devices.map((device) => ({ ...summaryOf(device), info: device.info })),
      defaultIndex: devices.length > 0 ? chooseDevice(devices).index : undefined,
      problems: devices.some(({ type }) => type !== 'Emulator') ? problems : [...problems, advice],
    };
  }

  all(): Promise<Listing> {
    return this.listingOf(this.drivers);
  }

  /** The emulator is not even started unless the choice could fall on it. */
  async choose(asked?: string): Promise<AddressedDevice> {
    const mayMeanEmulator = asked && !/^\d+$/.test(asked) && 'oclgrind simulator'.includes(asked.trim().toLowerCase());
    if (!mayMeanEmulator) {
      const { devices } = await this.listingOf(this.drivers.filter(({ isEmulator }) => !isEmulator));
      try {
        return chooseDevice(devices, asked);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }
    const { devices, problems } = await this.all();
    try {
      return chooseDevice(devices, asked);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const causes = problems.map(({ driver, message }) => `\n${driver}: ${message}`);
      throw new Refusal(error.message + causes.join(''), error.failure);
    }
  }

  private async listingOf(drivers: Driver[]): Promise<Listing> {
    const listings = await Promise.all(drivers.map((driver) => this.listings.get(driver) ?? this.startListing(driver)));
    // One driver can be registered both by path and by name.
    const identities = listings.map(({ devices }) =>
      devices.map(({ info }) => [info.CL_PLATFORM_VERSION, info.CL_DRIVER_VERSION, info.CL_DEVICE_NAME]).join(),
    );
    const distinct = listings.filter((_, index) => identities.indexOf(identities[index] ?? '') === index);
    return {
      devices: distinct.flatMap(({ devices }) => devices).map((device, index) => ({ ...device, index })),
      problems: listings.flatMap(({ problems }) => problems),
    };
  }

  private startListing(driver: Driver): Promise<Listing> {
    const listing = this.pool
      .main(driver)
      .ask((api) => api.listDevices(), listingSeconds)
      .then((listed): Listing => {
        if (listed.status === 'cancelled') this.listings.delete(driver);
        const infos = listed.status === 'ok' ? listed.infos : [];
        const nothing = 'It did not load, or found no device. Reinstall it, or remove its registration.';
        const message =
          listed.status === 'timeout'
            ? `It did not answer within ${listingSeconds} s.`
            : listed.status === 'ok'
              ? nothing
              : listed.message;
        return {
          devices: infos.map((info, device) => ({
            index: 0,
            name: String(info.CL_DEVICE_NAME).trim(),
            platform: String(info.CL_PLATFORM_NAME).trim(),
            type: deviceTypeOf(info),
            info,
            driver,
            device,
          })),
          problems: infos.length > 0 ? [] : [{ driver: driver.name, message }],
        };
      });
    this.listings.set(driver, listing);
    return listing;
  }
}
