import { imageFormat } from '../data/image';
import { type ClType, elementCount, lanesOf, type ScalarName, scalars } from '../types/cl-type';
import { cNumber, cString, imageConstant } from './literals';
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

const accessFlags = { read: 'CL_MEM_READ_ONLY', write: 'CL_MEM_WRITE_ONLY', readWrite: 'CL_MEM_READ_WRITE' };
const familyLetters = { signed: 'I', unsigned: 'U', float: 'F' };
/** The last channel order that OpenCL 1.2's header names. */
const CL_RGBx = 0x10bc;

const scalarCode = (scalar: ScalarName) => `${familyLetters[scalars[scalar].family]}${8 * scalars[scalar].bytes}`;
const typeName = (scalar: Varying['scalar']) => (scalar === 'size' ? 'size_t' : `cl_${scalar}`);
const comment = (text: string) => `/* ${commentText(text)} */`;
const inner = (lines: string[]) => indented(lines, '  ');

class CWriter {
  private readonly names = programNames();
  private readonly tables: string[] = [];

  constructor(private readonly program: HostProgram) {}

  write(): string[] {
    const { program, names } = this;
    const { buffers, kernels, samplers, units } = program;
    const types = new Map(buffers.map(({ type }) => [type.name, type]));
    const order = program.outOfOrder ? 'CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE' : '0';
    const body = spaced(
      [
        'const char *asked = NULL;',
        'int saves = 0, is_right = 1;',
        'for (int i = 1; i < argc; i++) {',
        '  if (strcmp(argv[i], "--save") == 0) saves = 1;',
        '  else asked = argv[i];',
        '}',
        `enter_folder(argv[0], ${cString(units[0]?.path ?? '')});`,
        `open_device(asked, ${cString(program.deviceName)}, ${order});`,
      ],
      this.build(),
      kernels.map((name) => `cl_kernel ${names.kernel(name)} = create_kernel(program, ${cString(name)});`),
      samplers.map(
        (each) =>
          `cl_sampler ${names.sampler(each)} = create_sampler(CL_${String(each.normalized).toUpperCase()}, ` +
          `CL_ADDRESS_${each.addressing.toUpperCase()}, CL_FILTER_${each.filter.toUpperCase()});`,
      ),
      buffers.map((buffer) => `Buffer ${names.buffer(buffer.name)} = ${this.allocation(buffer)};`),
      buffers.map(({ name, init }) => `upload(${names.buffer(name)}, ${this.data(name, init)});`),
      program.ids.map((id) => `Span ${names.done(id)} = {0, 0};`),
      program.counters.map((counter) => `long ${counter} = 0;`),
      this.steps(program.steps),
      ['finish();'],
      buffers.some(({ resultPath }) => resultPath) ? [] : ['(void)saves;'],
      buffers.flatMap((buffer) => this.verdict(buffer)),
      [
        ...buffers.map(({ name }) => `CHECK(clReleaseMemObject(${names.buffer(name)}.memory));`),
        ...samplers.map((each) => `CHECK(clReleaseSampler(${names.sampler(each)}));`),
        ...kernels.map((name) => `CHECK(clReleaseKernel(${names.kernel(name)}));`),
        'CHECK(clReleaseProgram(program));',
        'CHECK(clReleaseCommandQueue(queue));',
        'CHECK(clReleaseContext(context));',
        'return is_right ? 0 : 1;',
      ],
    );
    const main = ['int main(int argc, char **argv) {', ...inner(body), '}'];
    return spaced(
      [...types.values()].flatMap((type) => this.type(type)),
      this.tables,
      main,
    );
  }

  private type(type: ClType): string[] {
    const lanes = lanesOf(type).map(({ scalar, offsetBytes }) => `{${scalarCode(scalar)}, ${offsetBytes}}`);
    const start = `const Type ${this.names.type(type.name)} = {${type.sizeBytes}, ${lanes.length}, (const Lane[]){`;
    return lanes.length <= 4 ? [`${start}${lanes.join(', ')}}};`] : [start, ...inner(wrapped(lanes)), '}};'];
  }

  private build(): string[] {
    const { units, flags, nvidiaFlags } = this.program;
    const options = (usual: string[], more: string[]) => {
      const [without, all] = [usual, [...usual, ...more]].map((list) => cString(list.join(' ')));
      return more.length > 0 ? `is_nvidia() ? ${all} : ${without}` : without;
    };
    const sources = units.map(({ includes, path }) => `load_source(${cString(includes)}, ${cString(path)})`);
    const first = `const char *options = ${options(['-I', sourceFolder, ...flags], nvidiaFlags)};`;
    if (units.length === 1) return [first, `cl_program program = build(${sources[0]}, options);`];
    return [
      first,
      'const cl_program sources[] = {',
      ...inner(sources.map((source) => `${source},`)),
      '};',
      `cl_program program = build(${units.length}, sources, options, ${options([], nvidiaFlags)});`,
    ];
  }

  private allocation({ name, type, shape, access, image }: HostBuffer): string {
    const what = `${cString(name)}, ${this.names.type(type.name)}`;
    const count = elementCount(shape) < 2 ** 31 ? shape.join(' * ') : elementCount(shape);
    if (!image) return `create_buffer(${what}, ${count}, ${accessFlags[access]})`;
    const { orderCode } = imageFormat(image);
    const order =
      orderCode <= CL_RGBx ? `CL_${imageConstant(image.order)}` : `0x${orderCode.toString(16)} ${comment(image.order)}`;
    const kind = `CL_MEM_OBJECT_${image.kind.replace(/_t$/, '').toUpperCase()}`;
    const sizes = [...shape.toReversed(), 1, 1].slice(0, 3).join(', ');
    return `create_image(${what}, ${accessFlags[access]}, ${kind},\n      (cl_image_format){${order}, CL_${imageConstant(image.channelType)}}, ${sizes})`;
  }

  private data(name: string, data: HostData): string {
    const like = this.names.buffer(name);
    if (data.kind === 'zeros') return `zeros(${like})`;
    if (data.kind === 'ramp') return `ramp(${like}, ${cNumber(data.start, 'double')}, ${cNumber(data.step, 'double')})`;
    if (data.kind === 'file') return `from_file(${like}, ${cString(data.path)})`;
    return `from_buffer(${like}, ${this.names.buffer(data.name)})`;
  }

  private verdict({ name, expect, resultPath }: HostBuffer): string[] {
    const buffer = this.names.buffer(name);
    const shown = resultPath ? [`show(${buffer}, saves ? ${cString(resultPath)} : NULL);`] : [];
    if (!expect) return shown;
    const limits = (['rtol', 'atol', 'ulp'] as const).map(
      (key) => `${comment(key)} ${cNumber(expect.tolerance[key], 'double')}`,
    );
    return [...shown, `is_right &= matches(${buffer}, ${this.data(name, expect.data)}, ${limits.join(', ')});`];
  }

  private readonly number = (varying: Varying): string =>
    expressionOf(varying, {
      literal: cNumber,
      table: ({ name, scalar, values }) => {
        const table = this.names.newTable(name);
        const rows = inner(wrapped(values.map((value) => cNumber(value, scalar))));
        this.tables.push([`const ${typeName(scalar)} ${table}[] = {`, ...rows, '};'].join('\n'));
        return table;
      },
    });

  private argument(kernel: string, arg: HostArg, at: number): string[] {
    const set = (size: string, value: string) => `CHECK(clSetKernelArg(${kernel}, ${at}, ${size}, ${value}));`;
    const named = (line: string) => [`${line} ${comment(arg.name)}`];
    if (arg.kind === 'buffer') return named(set('sizeof(cl_mem)', `&${this.names.buffer(arg.buffer)}.memory`));
    if (arg.kind === 'null') return named(set('sizeof(cl_mem)', 'NULL'));
    if (arg.kind === 'local') return named(set(this.number(arg.sizeBytes), 'NULL'));
    if (arg.kind === 'sampler') return named(set('sizeof(cl_sampler)', `&${this.names.sampler(arg)}`));
    const { type, lanes } = arg;
    if (type.kind !== 'numeric') {
      const fields = lanes.map(
        ({ offsetBytes, scalar, value, name }) =>
          `PUT(value, ${offsetBytes}, cl_${scalar}, ${this.number(value)}); ${comment(name)}`,
      );
      return [
        ...named('{'),
        ...inner([`char value[${type.sizeBytes}] = {0};`, ...fields, set('sizeof value', 'value')]),
        '}',
      ];
    }
    const values = lanes.map(({ value }) => this.number(value)).join(', ');
    const room = type.sizeBytes / scalars[type.scalar].bytes;
    const cType = `cl_${type.scalar}${room > 1 ? `[${room}]` : ''}`;
    return named(set(`sizeof(${cType})`, `&(${cType}){${values}}`));
  }

  private steps(steps: HostStep[]): string[] {
    return spaced(...steps.map((step) => this.step(step)));
  }

  private step(step: HostStep): string[] {
    const { buffer, done } = this.names;
    const kept = step.id === undefined ? '' : `${done(step.id)} = `;
    const after = step.after.length > 0 ? `AFTER(${step.after.map((id) => done(id)).join(', ')})` : 'NO_WAIT';
    if (step.kind === 'swap') return [`swap(${step.buffers.map((name) => `&${buffer(name)}`).join(', ')});`];
    if (step.kind === 'copy') return [`${kept}copy(${buffer(step.from)}, ${buffer(step.to)}, ${after});`];
    if (step.kind === 'repeat') {
      const { variable, count, counter } = step;
      const limit = this.number(count).replace(/^table/, '(long)$&');
      return [
        ...(kept ? [`const size_t before_${variable} = event_count;`] : []),
        `for (long ${variable} = 0; ${variable} < ${limit}; ${variable}++${counter ? `, ${counter}++` : ''}) {`,
        ...inner(this.steps(step.body)),
        '}',
        ...(kept ? [`${kept}(Span){before_${variable}, event_count};`] : []),
      ];
    }
    const kernel = this.names.kernel(step.kernel);
    const ranges = [step.offset, step.global, step.local].map((sizes) =>
      sizes ? `SIZES(${sizes.map(this.number).join(', ')})` : 'NULL',
    );
    return [
      ...step.args.flatMap((arg, at) => this.argument(kernel, arg, at)),
      `${kept}launch(${cString(step.kernel)}, ${kernel}, ${step.global.length}, ${ranges.join(', ')}, ${after});`,
    ];
  }
}

export const writeC = (program: HostProgram, template: string) =>
  `${chosenSections(template, program)}${new CWriter(program).write().join('\n')}\n`;
