export const mathFunctions = `
# function
gentype {sin=sine,cos=cosine,tan=tangent}(gentype x) | The %1 of an angle in radians.
gentype {sin=sine,cos=cosine,tan=tangent}pi(gentype x) | The %1 of pi * x.
gentype {sin=sine,cos=cosine,tan=tangent}h(gentype x) | The hyperbolic %1.
gentype a{sin=sine,cos=cosine,tan=tangent}{=in radians,pi=divided by pi}(gentype x) | The arc %1, %2.
gentype a{sin=sine,cos=cosine,tan=tangent}h(gentype x) | The inverse hyperbolic %1.
gentype atan2{=in radians,pi=divided by pi}(gentype y, gentype x) | The angle of the point (x, y), %1.
gentype sincos(gentype x, gentype *cosine) | Gives the sine and stores the cosine.
gentype exp{=e,2,10}(gentype x) | %1 to the power x.
gentype expm1(gentype x) | exp(x) - 1, accurate near 0.
gentype log{=e,2,10}(gentype x) | The logarithm to base %1.
gentype log1p(gentype x) | log(1 + x), accurate near 0.
gentype logb(gentype x) | The binary exponent of x, as a floating-point value.
intn ilogb(gentype x) | The binary exponent of x, as an integer.
gentype pow(gentype x, gentype y) | x to the power y.
gentype pown(gentype x, intn n) | x to an integer power.
gentype powr(gentype x, gentype y) | x to the power y, for x >= 0.
gentype rootn(gentype x, intn n) | The nth root.
gentype {sqrt=The square root,rsqrt=One over the square root,cbrt=The cube root}(gentype x) | %1.
gentype hypot(gentype x, gentype y) | sqrt(x * x + y * y), without overflow on the way.
gentype {erf=The error function,erfc=One minus the error function,tgamma=The gamma function,lgamma=The logarithm of the gamma function's magnitude}(gentype x) | %1.
gentype lgamma_r(gentype x, intn *sign) | As lgamma, and stores the gamma function's sign.
gentype {ceil=up,floor=down,trunc=toward zero,round=to the nearest with halves away from zero,rint=to the nearest with halves to even}(gentype x) | A whole number: x rounded %1.
gentype fabs(gentype x) | The magnitude of a floating-point value.
gentype copysign(gentype x, gentype y) | The magnitude of x with the sign of y.
gentype fdim(gentype x, gentype y) | x - y when that is positive, otherwise 0.
gentype fma(gentype a, gentype b, gentype c) | a * b + c, rounded once.
gentype mad(gentype a, gentype b, gentype c) | a * b + c by the fastest means, with no promise of accuracy.
gentype f{max=larger,min=smaller}(gentype x, gentype y) | The %1 value. If one is NaN, the other.
gentype {max=larger,min=smaller}mag(gentype x, gentype y) | The value of %1 magnitude.
gentype fmod(gentype x, gentype y) | The remainder of x / y, with the sign of x.
gentype remainder(gentype x, gentype y) | x minus the nearest multiple of y.
gentype remquo(gentype x, gentype y, intn *quotient) | As remainder, and stores the quotient's sign and low seven bits.
gentype fract(gentype x, gentype *whole) | x - floor(x), always below 1. Stores floor(x).
gentype modf(gentype x, gentype *whole) | The fraction of x, with its sign. Stores trunc(x).
gentype frexp(gentype x, intn *exponent) | Splits x into a mantissa in [0.5, 1) and a stored power of two.
gentype ldexp(gentype x, intn n) | x times 2 to the power n.
floatn nan(uintn code) ; doublen nan(ulongn code) | A quiet NaN, which may carry the code.
gentype nextafter(gentype x, gentype y) | The next representable value after x toward y.
gentype {native=the hardware's own accuracy,half=at least 10 good bits}_{sin,cos,tan,exp,exp2,exp10,log,log2,log10,sqrt,rsqrt,recip=1 / x}(gentype x) | A fast %2 for floats, with %1.
gentype {native=the hardware's own accuracy,half=at least 10 good bits}_{divide=x / y,powr}(gentype x, gentype y) | A fast %2 for floats, with %1.
ugentype abs(gentype x) | The magnitude of an integer, unsigned. For floating point use fabs.
ugentype abs_diff(gentype x, gentype y) | The distance between two integers, without overflow.
gentype {add=x + y,sub=x - y}_sat(gentype x, gentype y) | %1, stopping at the type's limits.
gentype {hadd=down,rhadd=up}(gentype x, gentype y) | The mean of two integers, rounded %1, without overflow.
gentype clz(gentype x) | How many zero bits lead x.
gentype mul_hi(gentype x, gentype y) | The upper half of the full product.
gentype mad_hi(gentype a, gentype b, gentype c) | mul_hi(a, b) + c.
gentype mad_sat(gentype a, gentype b, gentype c) | a * b + c, stopping at the type's limits.
gentype mul24(gentype x, gentype y) | The product of integers that fit in 24 bits.
gentype mad24(gentype a, gentype b, gentype c) | mul24(a, b) + c.
gentype rotate(gentype x, gentype bits) | Rotates the bits of x to the left.
shortn upsample(charn high, ucharn low) ; intn upsample(shortn high, ushortn low) ; longn upsample(intn high, uintn low) | Joins two integers into one of twice the width.
gentype {max=larger,min=smaller}(gentype x, gentype y) | The %1 of two values of one type.
gentype clamp(gentype x, gentype low, gentype high) | x, kept between low and high.
gentype {degrees=radians,radians=degrees}(gentype %1) | Converts %1 to $1.
gentype mix(gentype x, gentype y, gentype t) | x + (y - x) * t, for t from 0 to 1.
gentype step(gentype edge, gentype x) | 0 below the edge, otherwise 1.
gentype smoothstep(gentype low, gentype high, gentype x) | Rises from 0 at low to 1 at high along a cubic.
gentype sign(gentype x) | 1, -1 or 0. NaN gives 0.
float dot(floatn a, floatn b) | The dot product, for up to four lanes.
float3 cross(float3 a, float3 b) ; float4 cross(float4 a, float4 b) | The cross product of the first three lanes.
float {=.,fast_= at reduced accuracy.}length(floatn v) | A vector's length%1
float {=.,fast_= at reduced accuracy.}distance(floatn a, floatn b) | The length of a - b%1
floatn {=.,fast_= at reduced accuracy.}normalize(floatn v) | The vector of length 1 in the direction of v%1
intn is{equal=equals,notequal=differs from,greater=is above,greaterequal=is at least,less=is below,lessequal=is at most,lessgreater=is below or above}(gentype x, gentype y) | Whether x %1 y: 1 for a scalar, -1 in each true lane of a vector.
intn is{finite=finite,inf=infinite,nan=NaN,normal=neither zero nor subnormal nor infinite nor NaN}(gentype x) | Whether x is %1: 1 for a scalar, -1 in each true lane of a vector.
intn is{ordered=neither,unordered=either}(gentype x, gentype y) | Whether %1 value is NaN.
intn signbit(gentype x) | Whether the sign bit is set.
int {any=some,all=every}(igentype x) | 1 if the top bit is set in %1 lane.
gentype select(gentype a, gentype b, igentype condition) | b where the condition holds, otherwise a. A vector's lanes are tested by their top bit.
gentype bitselect(gentype a, gentype b, gentype mask) | Bits of b where the mask has ones, and of a elsewhere.
gentypen shuffle(gentypem x, ugentypen mask) | The lanes of x that the mask lists.
gentypen shuffle2(gentypem x, gentypem y, ugentypen mask) | The lanes that the mask lists, counting through x and then y.
int vec_step(gentype x) | How many lanes a type or value takes up. A 3-vector takes 4.
{char,uchar,short,ushort,int,uint,long,ulong,float,double,half}{,2,3,4,8,16} as_$1$2(gentype x) | The same bits as another type of the same size.
{char,uchar,short,ushort,int,uint,long,ulong}{,2,3,4,8,16} convert_$1$2{=,_sat= and stopping at the type's limits}{=toward zero,_rte=to the nearest even,_rtz=toward zero,_rtp=up,_rtn=down}(gentype x) | Converts each lane's value, rounding %4%3.
{float,double,half}{,2,3,4,8,16} convert_$1$2{=to the nearest even,_rte=to the nearest even,_rtz=toward zero,_rtp=up,_rtn=down}(gentype x) | Converts each lane's value, rounding %3.
# function 100 cl_khr_extended_bit_ops
gentype bitfield_insert(gentype base, gentype bits, uint offset, uint count) | base, with count bits from the offset replaced.
gentype bitfield_extract_{signed=sign,unsigned=zero}(gentype base, uint offset, uint count) | count bits from the offset, %1-extended.
gentype bit_reverse(gentype x) | The bits of x in the opposite order.
# function 100 cl_khr_integer_dot_product
int dot_acc_sat(char4 a, char4 b, int sum) ; uint dot_acc_sat(uchar4 a, uchar4 b, uint sum) | Adds a dot product to a sum, stopping at the type's limits.
{uint=uu_uint,int=ss_int,int=us_int,int=su_int} dot_4x8packed_%1(uint a, uint b) | The dot product of four bytes in each value, signed or unsigned as the name says.
{uint=uu_uint,int=ss_int,int=us_int,int=su_int} dot_acc_sat_4x8packed_%1(uint a, uint b, $1 sum) | Adds a dot product of packed bytes to a sum, stopping at the type's limits.
# function 120
gentype popcount(gentype x) | How many bits are set.
# function 200
gentype ctz(gentype x) | How many zero bits trail x.
`;
