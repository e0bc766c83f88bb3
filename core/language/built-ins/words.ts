export const words = `
# type
{char=8,short=16,int=32,long=64} | A signed integer of %1 bits.
{uchar=8,ushort=16,uint=32,ulong=64} | An unsigned integer of %1 bits.
float | A floating-point number of 32 bits. Write its literals with an f: 1.0f.
half | A floating-point number of 16 bits. Without cl_khr_fp16 it is only for storage, through vload_half and vstore_half.
{char,uchar,short,ushort,int,uint,long,ulong,float}{2,4,8,16} | A vector of $2 $1 lanes.
{char,uchar,short,ushort,int,uint,long,ulong,float}3 | A vector of 3 $1 lanes, with the size and alignment of 4.
bool | true or false. A kernel cannot take one as an argument.
void | No value.
{size_t=An unsigned,uintptr_t=An unsigned,ptrdiff_t=A signed,intptr_t=A signed} | %1 integer as wide as the device's addresses. A kernel cannot take one as an argument.
image{2,3}d_t | A $1-D image, used through read_image and write_image functions.
sampler_t | How an image is read: coordinates, addressing at the edge, and filter.
event_t | An asynchronous copy in progress.
cl_mem_fence_flags | The memories that a barrier or fence covers.
# type 100 cl_khr_fp64
double | A floating-point number of 64 bits.
double{2,3,4,8,16} | A vector of $1 double lanes.
# type 100 cl_khr_fp16
half{2,3,4,8,16} | A vector of $1 half lanes.
# type 120
image{1d=A 1-D image,1d_buffer=A 1-D image over a buffer,1d_array=An array of 1-D images,2d_array=An array of 2-D images}_t | %1.
# type 200
image{2d=A 2-D depth image,2d_array=An array of 2-D depth images}_depth_t | %1.
atomic_{int,uint,long,ulong,float,double,size_t,intptr_t,uintptr_t,ptrdiff_t,flag} | An atomic $1, used only through atomic functions.
memory_{order=How an atomic operation orders other accesses,scope=Which work-items an ordering holds for} | %1.
# type 200 __opencl_c_device_enqueue
{queue_t=A device-side queue,clk_event_t=An event of a device-side command,ndrange_t=The sizes of a device-side launch} | %1.
# type 200 __opencl_c_pipes
reserve_id_t | A reservation of a pipe's packets.
pipe | A first-in, first-out queue of packets between kernels.
# keyword
{,__}kernel | Marks a function that the host can launch. It returns void.
{,__}global | Device memory, which every work-item and the host can reach.
{,__}local | Fast memory that one work-group shares. NVIDIA calls it shared memory.
{,__}constant | Read-only device memory, fastest when all work-items read the same place.
{,__}private | One work-item's own memory, in registers where possible. It is the default inside functions.
{,__}{read=read,write=write}_only | The kernel may only %2 this image.
const | The object is not written through this name.
restrict | Promises that no other pointer reaches the same data.
volatile | Every read and write really happens.
inline | Suggests inlining. Write static inline, or a call that is not inlined may fail to link.
{signed,unsigned} | Makes an integer type $1.
{if,else,for,while,do,switch,case,default,break,continue,return,goto,struct,union,enum,typedef,sizeof,static,extern} | As in C.
__attribute__((attribute)) | Attaches an attribute to a kernel, type, variable or loop.
reqd_work_group_size(x, y, z) | A kernel attribute: the only work-group size that it may be launched with.
work_group_size_hint(x, y, z) | A kernel attribute: the likely work-group size.
vec_type_hint(type) | A kernel attribute: the type that most of its arithmetic uses.
aligned(bytes) | An attribute: the least alignment of a type or variable.
packed | An attribute: lays a struct out with no padding.
# keyword 200
{,__}read_write | The kernel may both read and write this image.
{,__}generic | A pointer that may point into global, local or private memory.
opencl_unroll_hint(count) | A loop attribute: how many times to unroll. 1 forbids unrolling.
# constant
{true=1,false=0} | The value %1.
NULL | The null pointer.
CLK_{LOCAL=local,GLOBAL=global}_MEM_FENCE | A barrier or fence covers %1 memory.
CLK_NORMALIZED_COORDS_{TRUE=run from 0 to 1,FALSE=count pixels} | A sampler's coordinates %1.
CLK_ADDRESS_{NONE=is undefined,CLAMP=gives the border colour,CLAMP_TO_EDGE=gives the nearest pixel,REPEAT=wraps around,MIRRORED_REPEAT=is reflected} | A read outside the image %1.
CLK_FILTER_{NEAREST=takes the nearest pixel,LINEAR=blends neighbouring pixels} | A sampler %1.
CLK_{R,A,RG,RA,RGB,RGBA,BGRA,ARGB,Rx,RGx,RGBx,INTENSITY,LUMINANCE} | A channel order, from get_image_channel_order.
CLK_{SNORM_INT8,SNORM_INT16,UNORM_INT8,UNORM_INT16,UNORM_SHORT_565,UNORM_SHORT_555,UNORM_INT_101010,SIGNED_INT8,SIGNED_INT16,SIGNED_INT32,UNSIGNED_INT8,UNSIGNED_INT16,UNSIGNED_INT32,HALF_FLOAT,FLOAT} | A channel type, from get_image_channel_data_type.
{CHAR=char,SCHAR=char,SHRT=short,INT=int,LONG=long}_{MAX=largest,MIN=lowest} | The %2 %1.
{UCHAR=uchar,USHRT=ushort,UINT=uint,ULONG=ulong}_MAX | The largest %1.
CHAR_BIT | The bits in a char: 8.
{FLT=float,DBL=double,HALF=half}_{MAX=The largest finite,MIN=The smallest positive normal,EPSILON=The gap above 1 in a,DIG=The decimal digits of a,MANT_DIG=The mantissa bits of a,MAX_EXP=The top binary exponent of a,MIN_EXP=The bottom binary exponent of a,MAX_10_EXP=The top decimal exponent of a,MIN_10_EXP=The bottom decimal exponent of a} | %2 %1.
{FLT,HALF}_RADIX | The base of the exponent: 2.
MAXFLOAT | The largest finite float.
{INFINITY=float,HUGE_VALF=float,HUGE_VAL=double} | Positive infinity, as a %1.
NAN | A quiet NaN, as a float.
FP_ILOGB{0=zero,NAN=NaN} | What ilogb gives for %1.
M_{PI=pi,PI_2=pi / 2,PI_4=pi / 4,1_PI=1 / pi,2_PI=2 / pi,2_SQRTPI=2 / sqrt(pi),E=e,LOG2E=log2(e),LOG10E=log10(e),LN2=log(2),LN10=log(10),SQRT2=sqrt(2),SQRT1_2=1 / sqrt(2)}{_F=float,=double,_H=half} | %1, as a %2.
# constant 200
CLK_IMAGE_MEM_FENCE | A barrier or fence covers image memory.
memory_order_{relaxed=orders nothing else,acquire=keeps later accesses after it,release=keeps earlier accesses before it,acq_rel=both acquires and releases,seq_cst=also falls in one order that all work-items agree on} | The atomic operation %1.
memory_scope_{work_item=this work-item,sub_group=the sub-group,work_group=the work-group,device=the device,all_svm_devices=every device that shares the memory,all_devices=every device that shares the memory} | The ordering holds across %1.
ATOMIC_VAR_INIT(value) | Initialises a program-scope atomic object.
ATOMIC_FLAG_INIT | Initialises a program-scope atomic_flag as clear.
# constant 200 __opencl_c_device_enqueue
CLK_ENQUEUE_FLAGS_{NO_WAIT=at once,WAIT_KERNEL=after its parent kernel,WAIT_WORK_GROUP=after its parent's work-group} | A child kernel may start %1.
# macro
__OPENCL_VERSION__ | The device's OpenCL version: 120 for 1.2.
__OPENCL_C_VERSION__ | The language version of this build, which -cl-std sets: 120 for 1.2.
CL_VERSION_{1_0=100,1_1=110,1_2=120,2_0=200,3_0=300} | %1, to compare a version with.
__ENDIAN_LITTLE__ | Defined on a little-endian device.
__IMAGE_SUPPORT__ | Defined on a device with images.
__FAST_RELAXED_MATH__ | Defined under -cl-fast-relaxed-math.
FP_FAST_FMA{F=float,=double} | Defined when fma on a %1 is no slower than a multiply and an add.
{__FILE__=file,__LINE__=line,__func__=function} | The current %1.
`;
