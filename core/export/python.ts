import { type ClType, lanesOf, type ScalarName, scalars } from '../types/cl-type';
import { imageConstant, pythonNumber, pythonString } from './literals';
import { commentText } from './names';
import {
  chosenSections,
  type HostBuffer,
  type HostData,
  type HostProgram,
  indented,
  programNames,
  sourceFolder,
  spaced,
} from './program';
import type { HostArg, HostStep } from './steps';
import { expressionOf, type Varying, wrapped } from './varying';

const accessFlags = { read: 'READ_ONLY', write: 'WRITE_ONLY', readWrite: 'READ_WRITE' };
const familyNames = { signed: 'int', unsigned: 'uint', float: 'float' };

const dtype = (scalar: ScalarName) => `np.${familyNames[scalars[scalar].family]}${8 * scalars[scalar].bytes}`;
const comment = (text: string) => `  # ${commentText(text)}`;
const inner = (lines: string[]) => indented(lines, '    ');
const tuple = (items: (string | number)[]) => `(${items.join(', ')}${items.length === 1 ? ',' : ''})`;
const strings = (items: string[]) => `[${items.map(pythonString).join(', ')}]`;

class PythonWriter {
  private readonly names = programNames();
  private readonly tables: string[] = [];

  constructor(private readonly program: HostProgram) {}

  write(): string[] {
    const { program, names } = this;
    const { buffers, kernels, samplers } = program;
    const types = new Map(buffers.map(({ type }) => [type.name, type]));
    const order = program.outOfOrder ? ', cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE' : '';
    const body = spaced(
      [`queue = open_queue(choose_device(asked, ${pythonString(program.deviceName)})${order})`],
      this.build(),
      kernels.map((name) => `${names.kernel(name)} = create_kernel(program, ${pythonString(name)})`),
      samplers.map(
        (each) =>
          `${names.sampler(each)} = cl.Sampler(queue.context, ${each.normalized ? 'True' : 'False'}, ` +
          `cl.addressing_mode.${each.addressing.toUpperCase()}, cl.filter_mode.${each.filter.toUpperCase()})`,
      ),
      buffers.map((buffer) => `${names.buffer(buffer.name)} = ${this.allocation(buffer)}`),
      buffers.map(({ name, init }) => `${names.buffer(name)}.upload(${this.data(name, init)})`),
      [
        'commands = Commands(queue)',
        ...program.ids.map((id) => `${names.done(id)} = []`),
        ...program.counters.map((counter) => `${counter} = 0`),
      ],
      this.steps(program.steps),
      ['commands.finish()'],
      ['is_right = True', ...buffers.flatMap((buffer) => this.verdict(buffer)), 'return is_right'],
    );
    return spaced(
      [...types.values()].flatMap((type) => this.type(type)),
      this.tables,
      ['', 'def main(asked, saves):', ...inner(body)],
      ['', 'if __name__ == "__main__":', '    run(main)'],
    );
  }

  private type(type: ClType): string[] {
    const lanes = lanesOf(type).map(({ scalar, offsetBytes }) => tuple([dtype(scalar), offsetBytes]));
    const start = `${this.names.type(type.name)} = Type(${type.sizeBytes}, [`;
    return lanes.length <= 4 ? [`${start}${lanes.join(', ')}])`] : [start, ...inner(wrapped(lanes)), '])'];
  }

  private build(): string[] {
    const { units, flags, nvidiaFlags } = this.program;
    const sources = units.map(
      ({ includes, path }) => `load_source(queue, ${pythonString(includes)}, ${pythonString(path)})`,
    );
    const hasNvidia = nvidiaFlags.length > 0;
    const options = [
      ...(hasNvidia
        ? [`nvidia_options = ${strings(nvidiaFlags)} if "cl_nv_compiler_options" in queue.device.extensions else []`]
        : []),
      `options = ${strings(['-I', sourceFolder, ...flags])}${hasNvidia ? ' + nvidia_options' : ''}`,
    ];
    if (units.length === 1) return [...options, `program = ${sources[0]}.build(options, cache_dir=False)`];
    return [
      ...options,
      'objects = [',
      ...inner(sources.map((source) => `${source}.compile(options),`)),
      ']',
      `program = cl.link_program(queue.context, objects${hasNvidia ? ', nvidia_options' : ''})`,
    ];
  }

  private allocation({ name, type, shape, access, image }: HostBuffer): string {
    const what = `queue, ${pythonString(name)}, ${this.names.type(type.name)}`;
    const flags = `cl.mem_flags.${accessFlags[access]}`;
    if (!image) return `Buffer(${what}, ${shape.join(' * ')}, ${flags})`;
    const format = `cl.ImageFormat(cl.channel_order.${imageConstant(image.order)}, cl.channel_type.${imageConstant(image.channelType)})`;
    const isArray = image.kind.includes('array') ? ', is_array=True' : '';
    return `Image(${what}, ${flags},\n        ${format}, ${tuple(shape.toReversed())}${isArray})`;
  }

  private data(name: string, data: HostData): string {
    const like = this.names.buffer(name);
    if (data.kind === 'zeros') return `${like}.zeros()`;
    if (data.kind === 'ramp')
      return `${like}.ramp(${pythonNumber(data.start, 'double')}, ${pythonNumber(data.step, 'double')})`;
    if (data.kind === 'file') return `${like}.from_file(${pythonString(data.path)})`;
    return `${like}.from_buffer(${this.names.buffer(data.name)})`;
  }

  private verdict({ name, expect, resultPath }: HostBuffer): string[] {
    const buffer = this.names.buffer(name);
    const shown = resultPath ? [`${buffer}.show(saves and ${pythonString(resultPath)})`] : [];
    if (!expect) return shown;
    const limits = (['rtol', 'atol', 'ulp'] as const).map(
      (key) => `${key}=${pythonNumber(expect.tolerance[key], 'double')}`,
    );
    return [...shown, `is_right &= ${buffer}.matches(${this.data(name, expect.data)}, ${limits.join(', ')})`];
  }

  private readonly number = (varying: Varying): string =>
    expressionOf(varying, {
      literal: pythonNumber,
      table: ({ name, scalar, values }) => {
        const table = this.names.newTable(name);
        const rows = inner(wrapped(values.map((value) => pythonNumber(value, scalar))));
        this.tables.push([`${table} = [`, ...rows, ']'].join('\n'));
        return table;
      },
    });

  private argument(arg: HostArg): string[] {
    const named = (value: string) => [`${value},${comment(arg.name)}`];
    if (arg.kind === 'buffer') return named(`${this.names.buffer(arg.buffer)}.memory`);
    if (arg.kind === 'null') return named('None');
    if (arg.kind === 'local') return named(`cl.LocalMemory(${this.number(arg.sizeBytes)})`);
    if (arg.kind === 'sampler') return named(this.names.sampler(arg));
    const { type, lanes } = arg;
    if (type.kind !== 'numeric') {
      const fields = lanes.map(
        ({ offsetBytes, scalar, value, name }) =>
          `(${offsetBytes}, ${dtype(scalar)}(${this.number(value)})),${comment(name)}`,
      );
      return [...named(`struct(${type.sizeBytes}`), ...inner(fields), '),'];
    }
    const values = [...lanes.map(({ value }) => this.number(value)), ...(type.width === 3 ? ['0'] : [])].join(', ');
    return named(
      type.width === 1 ? `${dtype(type.scalar)}(${values})` : `np.array([${values}], ${dtype(type.scalar)})`,
    );
  }

  private steps(steps: HostStep[]): string[] {
    return spaced(...steps.map((step) => this.step(step)));
  }

  private step(step: HostStep): string[] {
    const { buffer, done } = this.names;
    const kept = step.id === undefined ? '' : `${done(step.id)} = `;
    const after = step.after.length > 0 ? `, after=${step.after.map((id) => done(id)).join(' + ')}` : '';
    if (step.kind === 'copy') return [`${kept}commands.copy(${buffer(step.from)}, ${buffer(step.to)}${after})`];
    if (step.kind === 'swap') {
      const pair = step.buffers.map((name) => `${buffer(name)}.memory`);
      return [`${pair.join(', ')} = ${pair.toReversed().join(', ')}`];
    }
    if (step.kind === 'repeat') {
      const { variable, count, counter } = step;
      const body = [...this.steps(step.body), ...(counter ? [`${counter} += 1`] : [])];
      return [
        ...(kept ? [`before_${variable} = len(commands.events)`] : []),
        `for ${variable} in range(${this.number(count)}):`,
        ...inner(body.length > 0 ? body : ['pass']),
        ...(kept ? [`${kept}commands.events[before_${variable}:]`] : []),
      ];
    }
    const ranges = Object.entries({ global_size: step.global, local_size: step.local, offset: step.offset }).flatMap(
      ([name, sizes]) => (sizes ? [`${name}=${tuple(sizes.map(this.number))}`] : []),
    );
    return [
      `${kept}commands.launch(${pythonString(step.kernel)}, ${this.names.kernel(step.kernel)}, [`,
      ...inner(step.args.flatMap((arg) => this.argument(arg))),
      `], ${ranges.join(', ')}${after})`,
    ];
  }
}

export const writePython = (program: HostProgram, template: string) =>
  `${chosenSections(template, program)}${new PythonWriter(program).write().join('\n')}\n`;
