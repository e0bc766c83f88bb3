import type { SymbolInfo } from './symbol';

const snippet = (name: string, description: string, body: string): SymbolInfo => ({
  name,
  kind: 'snippet',
  description,
  declarations: [body.replace(/\$\{\d:([^}]*)\}|\$\d/g, '$1').replaceAll('\t', '  ')],
  snippet: body,
});

export const programSnippets = () => [
  snippet(
    'kernel1d',
    'A kernel with one work-item for each element.',
    `kernel void \${1:name}(global const \${2:float} *in, global \${2:float} *out, int n) {
	int i = get_global_id(0);
	if (i >= n) return;
	out[i] = \${0:in[i]};
}`,
  ),
  snippet(
    'kernel2d',
    'A kernel with one work-item for each cell of a grid.',
    `kernel void \${1:name}(global const \${2:float} *in, global \${2:float} *out, int width, int height) {
	int x = get_global_id(0), y = get_global_id(1);
	if (x >= width || y >= height) return;
	out[y * width + x] = \${0:in[y * width + x]};
}`,
  ),
  snippet(
    'kernelimage',
    'A kernel that reads one image and writes another.',
    `kernel void \${1:name}(read_only image2d_t in, write_only image2d_t out) {
	const sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
	int2 at = (int2)(get_global_id(0), get_global_id(1));
	float4 pixel = read_imagef(in, sampler, at);
	write_imagef(out, at, \${0:pixel});
}`,
  ),
  snippet(
    'kernelreduce',
    'A kernel that sums each work-group, whose size is a power of two.',
    `kernel void \${1:sum}(global const float *in, global float *sums, local float *scratch, int n) {
	int i = get_global_id(0), lane = get_local_id(0);
	scratch[lane] = i < n ? in[i] : 0;
	for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
		barrier(CLK_LOCAL_MEM_FENCE);
		if (lane < stride) scratch[lane] += scratch[lane + stride];
	}
	if (lane == 0) sums[get_group_id(0)] = scratch[0];
}`,
  ),
  snippet(
    'groupsize',
    "A kernel's required group size.",
    '__attribute__((reqd_work_group_size(${1:64}, ${2:1}, ${3:1})))',
  ),
  snippet('fp64', 'Enables doubles.', '#pragma OPENCL EXTENSION cl_khr_fp64 : enable'),
];

export const bodySnippets = () => [
  snippet('gid', "This work-item's global index.", 'int ${1:i} = get_global_id(${2:0});'),
  snippet('lid', "This work-item's index in its group.", 'int ${1:lane} = get_local_id(${2:0});'),
  snippet('sync', 'A barrier on local memory.', 'barrier(CLK_LOCAL_MEM_FENCE);'),
  snippet('forloop', 'A counted loop.', 'for (int ${1:k} = 0; ${1:k} < ${2:n}; ${1:k}++) {\n\t$0\n}'),
  snippet(
    'forgrid',
    'A loop that covers n elements with any global size.',
    'for (int ${1:j} = get_global_id(0); ${1:j} < ${2:n}; ${1:j} += get_global_size(0)) {\n\t$0\n}',
  ),
];
