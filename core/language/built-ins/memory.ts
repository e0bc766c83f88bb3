const rounding = '{=to the nearest even,_rte=to the nearest even,_rtz=toward zero,_rtp=up,_rtn=down}';
const legacyAtomics = (prefix: string, type: string) => `\
${type} ${prefix}_{add=Adds to,sub=Subtracts from,xchg=Replaces,min=Keeps the smaller in,max=Keeps the larger in,and=Ands into,or=Ors into,xor=Xors into}(volatile ${type} *p, ${type} value) | %1 *p, in global or local memory, in one step. Gives the old value.
${type} ${prefix}_{inc=Adds 1 to,dec=Subtracts 1 from}(volatile ${type} *p) | %1 *p in one step. Gives the old value.
${type} ${prefix}_cmpxchg(volatile ${type} *p, ${type} expected, ${type} value) | Stores the value if *p equals expected, in one step. Gives the old value.`;
const readTypes = '{float4=f,int4=i,uint4=ui,half4=h}';

export const memoryFunctions = `
# function
gentype{2,3,4,8,16} vload$1(size_t offset, const gentype *p) | Reads $1 values from p + offset * $1, which needs only a scalar's alignment.
void vstore{2,3,4,8,16}(gentype$1 data, size_t offset, gentype *p) | Writes $1 values at p + offset * $1, which needs only a scalar's alignment.
float{,2,3,4,8,16} vload_half$1(size_t offset, const half *p) | Reads half data as float. It works without cl_khr_fp16.
float{2,3,4,8,16} vloada_half$1(size_t offset, const half *p) | Reads halves aligned as a vector. Three lanes step by four.
void vstore_half{,2,3,4,8,16}${rounding}(float$1 data, size_t offset, half *p) | Writes float data as half, rounding %2. It works without cl_khr_fp16.
void vstorea_half{2,3,4,8,16}${rounding}(float$1 data, size_t offset, half *p) | Writes halves aligned as a vector, rounding %2.
event_t async_work_group_copy(local gentype *to, const global gentype *from, size_t count, event_t event) ; event_t async_work_group_copy(global gentype *to, const local gentype *from, size_t count, event_t event) | Starts a copy that the whole work-group shares. Every work-item passes the same arguments.
event_t async_work_group_strided_copy(local gentype *to, const global gentype *from, size_t count, size_t stride, event_t event) ; event_t async_work_group_strided_copy(global gentype *to, const local gentype *from, size_t count, size_t stride, event_t event) | As async_work_group_copy, with a stride on the global side.
void wait_group_events(int count, event_t *events) | Waits for asynchronous copies. Every work-item of the group must reach it.
void prefetch(const global gentype *p, size_t count) | Hints that the data will be read soon.
${legacyAtomics('atomic', 'int')}
${legacyAtomics('atom', 'gentype')}
float atomic_xchg(volatile float *p, float value)
${readTypes} read_image%1({image2d_t=2,image3d_t=4,image2d_array_t=4,image1d_t=,image1d_array_t=2} image, sampler_t sampler, {int,float}%2 coordinates) | Reads a pixel. The function must suit the image's channel type; a read without a sampler takes integer coordinates.
${readTypes} read_image%1({image2d_t=2,image3d_t=4,image2d_array_t=4,image1d_t=,image1d_array_t=2,image1d_buffer_t=} image, int%2 coordinates)
void write_image{f=float4,i=int4,ui=uint4,h=half4}({image2d_t=2,image3d_t=4,image2d_array_t=4,image1d_t=,image1d_array_t=2,image1d_buffer_t=} image, int%2 coordinates, %1 colour) | Writes a pixel, which must lie inside the image.
int get_image_{width,height,depth}(image_t image) | An image's $1 in pixels.
int2 get_image_dim(image2d_t image) ; int4 get_image_dim(image3d_t image) | An image's extents in pixels.
int get_image_channel_{data_type=channel type (such as CLK_UNORM_INT8),order=channel order (such as CLK_RGBA)}(image_t image) | An image's %1.
# function 120
size_t get_image_array_size(image_array_t images) | How many images an array holds.
# function 200
void atomic_init(volatile atomic_T *p, T value) | Gives an atomic object its first value. It is not itself atomic.
void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) | Orders this work-item's memory accesses.
${[
  ['T atomic_load', 'volatile atomic_T *p', 'Reads in one step.'],
  ['void atomic_store', 'volatile atomic_T *p, T value', 'Writes in one step.'],
  ['T atomic_exchange', 'volatile atomic_T *p, T value', 'Writes in one step. Gives the old value.'],
  ['bool atomic_flag_test_and_set', 'volatile atomic_flag *p', 'Sets a flag in one step. Gives its old state.'],
  ['void atomic_flag_clear', 'volatile atomic_flag *p', 'Clears a flag in one step.'],
  ...['add', 'sub', 'and', 'or', 'xor', 'min', 'max'].map((operation) => [
    `T atomic_fetch_${operation}`,
    'volatile atomic_T *p, T value',
    `Combines the value into *p with ${operation}, in one step. Gives the old value.`,
  ]),
]
  .map(
    ([head, parameters, text]) =>
      `${head}(${parameters}) | ${text}\n${head}_explicit(${parameters}, memory_order order) ; ${head}_explicit(${parameters}, memory_order order, memory_scope scope) | ${text}`,
  )
  .join('\n')}
bool atomic_compare_exchange_{strong=,weak= It may fail even then.}(volatile atomic_T *p, T *expected, T value) | Stores the value if *p equals *expected.%1 On failure *expected gets the value seen.
bool atomic_compare_exchange_{strong=,weak= It may fail even then.}_explicit(volatile atomic_T *p, T *expected, T value, memory_order success, memory_order failure, memory_scope scope) | Stores the value if *p equals *expected.%1 The scope may be left out.
# function 200 __opencl_c_generic_address_space
{global,local,private} gentype *to_$1(gentype *p) | The pointer as a $1 one, or NULL if it points elsewhere.
cl_mem_fence_flags get_fence(gentype *p) | The fence flags for the memory that a pointer points into.
`;
