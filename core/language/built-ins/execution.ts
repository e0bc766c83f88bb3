const operations = '{add,mul,min,max,and,or,xor,logical_and,logical_or,logical_xor}';

export const executionFunctions = `
# function
size_t get_global_id(uint dimension) | This work-item's index in the whole launch, the global offset included.
size_t get_global_size(uint dimension) | How many work-items the launch has in a dimension.
size_t get_local_id(uint dimension) | This work-item's index inside its work-group.
size_t get_local_size(uint dimension) | How many work-items this work-group has in a dimension.
size_t get_group_id(uint dimension) | This work-group's index in the launch.
size_t get_num_groups(uint dimension) | How many work-groups the launch has in a dimension.
size_t get_global_offset(uint dimension) | The offset that the launch adds to every global id.
uint get_work_dim() | How many dimensions the launch has: 1, 2 or 3.
void barrier(cl_mem_fence_flags flags) | Waits for the whole work-group, and makes its writes to the flagged memory visible. Every work-item of the group must reach it.
void {mem_fence=loads and stores,read_mem_fence=loads,write_mem_fence=stores}(cl_mem_fence_flags flags) | Orders this work-item's earlier %1 before its later ones. It does not wait for other work-items.
# function 120
int printf(constant char *format, ...) | Prints when the kernel ends. %v4hlf prints a float4. Gives 0, or -1 on failure.
# function 200
size_t get_enqueued_local_size(uint dimension) | The group size that the launch asked for, even in a smaller group at the edge.
size_t get_{global=the launch,local=its work-group}_linear_id() | This work-item's index in %1, with the dimensions flattened.
void work_group_barrier(cl_mem_fence_flags flags) ; void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) | A barrier whose memory scope can be chosen.
# function 200 __opencl_c_work_group_collective_functions
int work_group_{all=every,any=some}(int predicate) | Non-zero if the predicate holds in %1 work-item of the group.
gentype work_group_broadcast(gentype value, size_t x) ; gentype work_group_broadcast(gentype value, size_t x, size_t y) ; gentype work_group_broadcast(gentype value, size_t x, size_t y, size_t z) | Gives every work-item the value of the one with that local id.
gentype work_group_reduce_{add=sum,min=minimum,max=maximum}(gentype value) | The %1 over the work-group, given to every work-item.
gentype work_group_scan_{inclusive=up to and including,exclusive=before}_{add=sum,min=minimum,max=maximum}(gentype value) | The %2 over the work-items %1 this one.
# function 200 cl_khr_subgroups
uint get_sub_group_size() | How many work-items this sub-group has.
uint get_max_sub_group_size() | The size of the launch's largest sub-group.
uint get_num_sub_groups() | How many sub-groups this work-group has.
uint get_enqueued_num_sub_groups() | How many sub-groups a work-group of the full size has.
uint get_sub_group_id() | This sub-group's index in its work-group.
uint get_sub_group_local_id() | This work-item's index in its sub-group.
void sub_group_barrier(cl_mem_fence_flags flags) ; void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) | A barrier for one sub-group.
int sub_group_{all=every,any=some}(int predicate) | Non-zero if the predicate holds in %1 work-item of the sub-group.
gentype sub_group_broadcast(gentype value, uint id) | Gives the whole sub-group one work-item's value.
gentype sub_group_reduce_{add=sum,min=minimum,max=maximum}(gentype value) | The %1 over the sub-group.
gentype sub_group_scan_{inclusive=up to and including,exclusive=before}_{add=sum,min=minimum,max=maximum}(gentype value) | The %2 over the sub-group's work-items %1 this one.
# function 200 cl_khr_subgroup_shuffle
gentype sub_group_shuffle(gentype value, uint id) | The value of the sub-group's work-item with that id.
gentype sub_group_shuffle_xor(gentype value, uint mask) | The value of the work-item whose id is this one's xor the mask.
# function 200 cl_khr_subgroup_shuffle_relative
gentype sub_group_shuffle_{up=below,down=above}(gentype value, uint delta) | The value of the work-item delta places %1 this one.
# function 200 cl_khr_subgroup_ballot
uint4 sub_group_ballot(int predicate) | A mask with one bit for each active work-item whose predicate holds.
gentype sub_group_broadcast_first(gentype value) | The value of the first active work-item.
gentype sub_group_non_uniform_broadcast(gentype value, uint id) | Gives the active work-items one work-item's value.
int sub_group_inverse_ballot(uint4 mask) | Whether this work-item's bit is set.
int sub_group_ballot_bit_extract(uint4 mask, uint index) | Whether one bit of a ballot is set.
uint sub_group_ballot_{bit_count=in all,inclusive_scan=up to and including this work-item's,exclusive_scan=before this work-item's}(uint4 mask) | How many bits of a ballot are set %1.
uint sub_group_ballot_find_{lsb=lowest,msb=highest}(uint4 mask) | The index of a ballot's %1 set bit.
uint4 get_sub_group_{eq=equal to,ge=at least,gt=above,le=at most,lt=below}_mask() | A mask of the ids that are %1 this work-item's.
# function 200 cl_khr_subgroup_non_uniform_vote
int sub_group_elect() | Non-zero in exactly one active work-item.
int sub_group_non_uniform_{all=every,any=some}(int predicate) | Non-zero if the predicate holds in %1 active work-item.
int sub_group_non_uniform_all_equal(gentype value) | Non-zero if all active work-items have the same value.
# function 200 cl_khr_subgroup_non_uniform_arithmetic
gentype sub_group_non_uniform_{reduce=of the sub-group,scan_inclusive=up to and including this one,scan_exclusive=before this one}_${operations}(gentype value) | Combines with $2 the active work-items %1.
# function 200 cl_khr_subgroup_clustered_reduce
gentype sub_group_clustered_reduce_${operations}(gentype value, uint clusterSize) | Combines with $1 the work-items of each cluster.
# function 200 cl_khr_subgroup_rotate
gentype sub_group_rotate(gentype value, int delta) | The value of the work-item delta places on, wrapping around.
gentype sub_group_clustered_rotate(gentype value, int delta, uint clusterSize) | As sub_group_rotate, within each cluster.
# function 100 cl_khr_kernel_clock
{ulong=,uint2=hilo_} clock_read_%1{device=the device,work_group=the work-group,sub_group=the sub-group}() | A counter that %2 shares, in unspecified ticks.
# function 200 __opencl_c_device_enqueue
int enqueue_kernel(queue_t queue, kernel_enqueue_flags_t flags, ndrange_t range, void (^block)(void)) ; int enqueue_kernel(queue_t queue, kernel_enqueue_flags_t flags, ndrange_t range, uint count, const clk_event_t *waitList, clk_event_t *done, void (^block)(void)) | Launches a block from the device.
int enqueue_marker(queue_t queue, uint count, const clk_event_t *waitList, clk_event_t *done) | Makes an event that completes when the listed ones have.
queue_t get_default_queue() | The device's default queue.
ndrange_t ndrange_1D(size_t globalSize) ; ndrange_t ndrange_1D(size_t globalSize, size_t localSize) ; ndrange_t ndrange_1D(size_t offset, size_t globalSize, size_t localSize) | Describes a 1-D launch.
ndrange_t ndrange_{2,3}D(const size_t globalSize[$1]) ; ndrange_t ndrange_$1D(const size_t globalSize[$1], const size_t localSize[$1]) | Describes a $1-D launch.
uint get_kernel_{work_group_size=largest work-group,preferred_work_group_size_multiple=preferred multiple of the group size}(void (^block)(void)) | The %1 for a block.
void {retain=Raises,release=Lowers}_event(clk_event_t event) | %1 an event's reference count.
clk_event_t create_user_event() | Makes an event that the kernel completes itself.
bool is_valid_event(clk_event_t event) | Whether an event exists.
void set_user_event_status(clk_event_t event, int status) | Completes a user event, or fails it with a negative status.
void capture_event_profiling_info(clk_event_t event, clk_profiling_info name, global void *value) | Stores a command's times once it completes.
# function 200 __opencl_c_pipes
int {read=Takes,write=Adds}_pipe(pipe gentype p, gentype *packet) ; int $1_pipe(pipe gentype p, reserve_id_t id, uint index, gentype *packet) | %1 one packet. Gives 0 on success.
reserve_id_t {=this work-item,work_group_=the work-group,sub_group_=the sub-group}reserve_{read,write}_pipe(pipe gentype p, uint count) | Reserves packets for %1 to $2.
void {=this work-item,work_group_=the work-group,sub_group_=the sub-group}commit_{read,write}_pipe(pipe gentype p, reserve_id_t id) | Ends a reservation of %1.
bool is_valid_reserve_id(reserve_id_t id) | Whether a reservation succeeded.
uint get_pipe_{num=holds now,max=can hold}_packets(pipe gentype p) | How many packets a pipe %1.
`;
