// A fake libcuda, for testing the host side of the CUDA device on a machine with no GPU.
//
// It performs copies and fills, but runs no kernel. A kernel with "fault" in its name makes the device
// unusable, as a store to an invalid address would. A kernel with "refused" in its name fails to launch,
// and one with "slow" takes a millisecond.
//
// It is as strict as the real driver is allowed to be: the host cannot dereference device addresses, work
// runs only when something waits for it or polls it, and calls need a current context.
//
// FAKE_CUDA chooses a peculiarity:
//
//     old         the driver is too old          refused     no context can be created
//     empty       there is no GPU                unpinnable  no host memory can be pinned
//     graphless   graphs cannot be instantiated  large       the GPU has a terabyte of memory
//     integrated  the GPU shares the host's memory, and cannot manage it
#include <sys/mman.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "cuda/api.h"
#include "support/threads.h"

using namespace weft::cuda;

namespace {

/// Set in every device address, so that dereferencing one on the host crashes.
constexpr Address gpu_bit = Address{1} << 62;
constexpr auto invalid_context = static_cast<Result>(201);
constexpr auto illegal_address = static_cast<Result>(700);
constexpr auto too_many_resources = static_cast<Result>(701);
constexpr auto cannot_be_captured = static_cast<Result>(900);

bool broken = false;
char refused_function;
char slow_function;
const std::thread::id first_thread = std::this_thread::get_id();

/// The operations that are pending in one stream. `done` counts the operations that have run.
struct WorkQueue {
  std::deque<std::function<void()>> work;
  uint64_t done = 0;

  void run_to(uint64_t count) {
    for (; done < count; ++done, work.pop_front())
      if (!broken) work.front()();
  }
  uint64_t end() const { return done + work.size(); }
};

using Ranges = std::map<Address, size_t, std::greater<>>;

struct State {
  std::mutex mutex;  ///< Guards the members below and every WorkQueue. It is the only lock.
  Ranges pinned;
  Ranges managed;                         ///< As in CUDA, their size has no limit.
  std::map<std::string, int64_t> counts;  ///< Of what tests look for.
  std::map<const char*, size_t> allocated;
  size_t allocated_bytes = 0;
};

State& state = *new State;
thread_local int current_contexts = 0;

bool simulates(const std::string& what) {
  const char* setting = std::getenv("FAKE_CUDA");
  return setting != nullptr && setting == what;
}

char* bytes_at(Address address) { return reinterpret_cast<char*>(address & ~gpu_bit); }

size_t memory_bytes() { return size_t{1} << (simulates("large") ? 40 : 30); }

bool is_in(const Ranges& ranges, Address address) {
  const auto below = ranges.lower_bound(address);
  return below != ranges.end() && address - below->first < below->second;
}

bool is_pageable(Address address) {
  return (address & gpu_bit) == 0 && !is_in(state.pinned, address) && !is_in(state.managed, address);
}

Result count(const char* what, int64_t amount = 1) {
  state.counts[what] += amount;
  return Result::success;
}

template <class Body>
Result in_context(const Body& body) {
  const std::scoped_lock lock(state.mutex);
  if (current_contexts == 0) return invalid_context;
  const Result result = broken ? illegal_address : body();
  return broken ? illegal_address : result;
}

template <class T, class Value>
Result answer(T* out, Value value) {
  *out = std::move(value);
  return Result::success;
}

}  // namespace

struct weft::cuda::OpaqueGraph {
  std::vector<std::function<void()>> work;
};

struct weft::cuda::OpaqueGraphExec : OpaqueGraph {
  std::atomic<int> callers = 0;
};

struct weft::cuda::OpaqueStream {
  std::shared_ptr<WorkQueue> queue = std::make_shared<WorkQueue>();
  std::unique_ptr<OpaqueGraph> capture;
};

struct weft::cuda::OpaqueEvent {
  std::shared_ptr<WorkQueue> queue;
  uint64_t position = 0;
  std::shared_ptr<uint64_t> time = std::make_shared<uint64_t>();
};

namespace {

const std::shared_ptr<WorkQueue>& queue_of(Stream stream) {
  thread_local const OpaqueStream own;
  return (stream == thread_stream() ? own : *stream).queue;
}

bool is_captured(Stream stream) { return stream != thread_stream() && stream->capture; }

Result submit(Stream stream, std::function<void()> work, bool waits = false) {
  if (is_captured(stream)) return answer(&stream->capture->work.emplace_back(), std::move(work));
  WorkQueue& queue = *queue_of(stream);
  queue.work.push_back(std::move(work));
  if (waits) queue.run_to(queue.end());
  return Result::success;
}

/// Polls for the completion of the first `position` operations. Each poll runs at most one more operation.
Result query(WorkQueue& queue, uint64_t position) {
  if (queue.done >= position) return Result::success;
  queue.run_to(queue.done + 1);
  return Result::not_ready;
}

Result await(WorkQueue& queue, uint64_t position) {
  queue.run_to(position);
  return Result::success;
}

}  // namespace

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define DECLARE(name, symbol, parameters) Result symbol parameters;
WEFT_CUDA_FUNCTIONS(DECLARE)

Result cuDriverGetVersion(int* version) { return answer(version, simulates("old") ? 10020 : 12040); }
Result cuInit(unsigned) { return simulates("empty") ? Result::no_device : Result::success; }
Result cuGetErrorString(Result result, const char** text) {
  return answer(text,
                result == illegal_address ? "an illegal memory access" : "an error from the fake driver");
}

Result cuDeviceGetCount(int* count) { return answer(count, 1); }
Result cuDeviceGet(int* device, int index) { return answer(device, index); }
Result cuDeviceTotalMem_v2(size_t* bytes, int) { return answer(bytes, memory_bytes()); }
Result cuDeviceGetUuid(uint8_t* uuid, int device) {
  std::memset(uuid, device + 1, 16);
  return Result::success;
}
Result cuDeviceGetUuid_v2(uint8_t* uuid, int device) {
  std::memset(uuid, device + 2, 16);
  return Result::success;
}
Result cuDeviceGetName(char* name, int capacity, int) {
  std::strncpy(name, "Fake GPU", capacity);
  return Result::success;
}
Result cuDeviceGetAttribute(int* value, DeviceAttribute name, int) {
  switch (name) {
    case DeviceAttribute::block_z: return answer(value, 64);
    case DeviceAttribute::kilohertz: return answer(value, 1500000);
    case DeviceAttribute::capability_major: return answer(value, 8);
    case DeviceAttribute::capability_minor:
    case DeviceAttribute::multiprocessors: return answer(value, 6);
    case DeviceAttribute::shared_bytes: return answer(value, 48 << 10);
    case DeviceAttribute::warp_size: return answer(value, 32);
    case DeviceAttribute::compute_mode: return answer(value, simulates("refused") ? 2 : 0);
    case DeviceAttribute::is_integrated: return answer(value, simulates("integrated"));
    case DeviceAttribute::concurrent_managed_access: return answer(value, !simulates("integrated"));
    default: return answer(value, 1024);
  }
}

Result cuDevicePrimaryCtxRetain(Context* context, int) {
  return simulates("refused") ? invalid_context : answer(context, reinterpret_cast<Context>(&state));
}
Result cuDevicePrimaryCtxRelease_v2(int) { return Result::success; }
Result cuCtxPushCurrent_v2(Context) { return answer(&current_contexts, current_contexts + 1); }
Result cuCtxPopCurrent_v2(Context*) { return answer(&current_contexts, current_contexts - 1); }

Result cuMemAlloc_v2(Address* address, size_t size) {
  return in_context([&] {
    if (state.allocated_bytes + size > memory_bytes()) return Result::out_of_memory;
    *address = address_of(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) |
               gpu_bit;
    std::memset(bytes_at(*address), 0xcd, std::min<size_t>(size, 1 << 20));
    state.allocated_bytes += state.allocated[bytes_at(*address)] = size;
    return Result::success;
  });
}
Result cuMemAllocManaged(Address* address, size_t size, unsigned) {
  return in_context([&] {
    state.managed[*address = address_of(std::malloc(size))] = size;
    return count("managed blocks");
  });
}
Result cuMemGetInfo_v2(size_t* free, size_t* total) {
  return in_context([&] { return answer(free, (*total = memory_bytes()) - state.allocated_bytes); });
}
Result cuMemPrefetchAsync(Address address, size_t size, int device, Stream stream) {
  return in_context([&] {
    if (!is_in(state.managed, address) || !is_in(state.managed, address + size - 1))
      return Result::invalid_value;
    return submit(stream, [=] {
      count(device == host_device ? "bytes to the host" : "bytes to the GPU", static_cast<int64_t>(size));
    });
  });
}
Result cuMemFree_v2(Address address) {
  return in_context([&] {
    if (state.managed.erase(address) != 0) {
      std::free(bytes_at(address));
      return count("managed blocks", -1);
    }
    const size_t size = state.allocated.extract(bytes_at(address)).mapped();
    state.allocated_bytes -= size;
    munmap(bytes_at(address), size);
    return Result::success;
  });
}
Result cuMemHostAlloc(void** block, size_t size, unsigned) {
  if (simulates("unpinnable")) return Result::out_of_memory;
  return in_context(
      [&] { return answer(&state.pinned[reinterpret_cast<Address>(*block = std::malloc(size))], size); });
}
Result cuMemFreeHost(void* block) {
  return in_context([&] {
    state.pinned.erase(reinterpret_cast<Address>(block));
    std::free(block);
    return Result::success;
  });
}
Result cuPointerGetAttribute(void* is_managed, int, Address address) {
  return in_context([&] {
    return is_pageable(address) ? Result::invalid_value
                                : answer(static_cast<unsigned*>(is_managed), is_in(state.managed, address));
  });
}

// Arrays and textures hold no data.
Result cuArray3DCreate_v2(Array* array, const ArrayShape*) {
  *array = reinterpret_cast<Array>(&state);
  return in_context([&] { return count("arrays"); });
}
Result cuArrayDestroy(Array) {
  return in_context([&] { return count("arrays", -1); });
}
Result cuTexObjectCreate(uint64_t* handle, const TextureSource* source, const TextureSampler*, const void*) {
  if (source->row_pitch % 32 != 0) return Result::invalid_value;
  *handle = 1;
  return in_context([&] { return count("textures"); });
}
Result cuTexObjectDestroy(uint64_t) {
  return in_context([&] { return count("textures", -1); });
}

Result cuMemcpyAsync(Address to, Address from, size_t size, Stream stream) {
  return in_context([&] {
    // An ordinary copy stages pageable memory at once. A captured copy reads it only when the graph runs.
    if (!is_pageable(from) || is_captured(stream))
      return submit(stream, [=] { std::memcpy(bytes_at(to), bytes_at(from), size); }, is_pageable(to));
    const std::vector staged(bytes_at(from), bytes_at(from) + size);
    return submit(stream, [=] { std::memcpy(bytes_at(to), staged.data(), size); }, is_pageable(to));
  });
}
Result cuMemcpy3DAsync_v2(const RectangleCopy* given, Stream stream) {
  if (given->to.array != nullptr)
    return in_context([&] { return submit(stream, [] { count("copies to arrays"); }); });
  for (const RectangleSide& side : {given->from, given->to}) {
    if (side.row_pitch < given->size[0] || side.row_pitch > INT32_MAX || side.rows_per_slice < given->size[1])
      return Result::invalid_value;
  }
  const auto run = [copy = *given] {
    for (size_t z = 0; z < copy.size[2]; ++z) {
      for (size_t y = 0; y < copy.size[1]; ++y) {
        const auto row = [&](const RectangleSide& side) {
          return bytes_at(side.address) + (z * side.rows_per_slice + y) * side.row_pitch;
        };
        std::memcpy(row(copy.to), row(copy.from), copy.size[0]);
      }
    }
  };
  return in_context([&] {
    return submit(stream, run, is_pageable(given->from.address) || is_pageable(given->to.address));
  });
}
Result cuMemsetD8Async(Address to, unsigned char byte, size_t count, Stream stream) {
  return in_context([&] { return submit(stream, [=] { std::memset(bytes_at(to), byte, count); }); });
}
Result cuMemsetD32Async(Address to, unsigned word, size_t count, Stream stream) {
  return in_context([&] {
    if (to % sizeof word != 0) return Result::invalid_value;
    return submit(stream, [=] { std::fill_n(reinterpret_cast<unsigned*>(bytes_at(to)), count, word); });
  });
}

Result cuStreamWriteValue32_v2(Stream stream, Address to, uint32_t word, unsigned) {
  return in_context([&] {
    return submit(stream, [=] { reinterpret_cast<std::atomic<uint32_t>*>(bytes_at(to))->store(word); });
  });
}

Result cuStreamCreate(Stream* stream, unsigned) {
  return in_context([&] { return answer(stream, new OpaqueStream); });
}
Result cuStreamDestroy_v2(Stream stream) {
  delete stream;
  return Result::success;
}
Result cuStreamQuery(Stream stream) {
  return in_context([&] { return query(*queue_of(stream), queue_of(stream)->end()); });
}
Result cuStreamSynchronize(Stream stream) {
  return in_context([&] { return await(*queue_of(stream), queue_of(stream)->end()); });
}

Result cuStreamBeginCapture_v2(Stream stream, int) {
  return in_context([&] { return answer(&stream->capture, std::make_unique<OpaqueGraph>()); });
}
Result cuStreamEndCapture(Stream stream, Graph* graph) {
  return in_context([&] { return answer(graph, stream->capture.release()); });
}
Result cuGraphDestroy(Graph graph) {
  delete graph;
  return Result::success;
}
Result cuGraphInstantiate_v2(GraphExec* ready, Graph graph, void*, char*, size_t) {
  return in_context([&] {
    return simulates("graphless") ? Result::out_of_memory : answer(ready, new OpaqueGraphExec{*graph});
  });
}
Result cuGraphLaunch(GraphExec graph, Stream stream) {
  // Launching a CUDA graph is not thread-safe. The yield makes it likelier that a concurrent caller is
  // detected.
  const bool is_shared = graph->callers++ != 0;
  std::this_thread::yield();
  --graph->callers;
  return in_context([&] {
    if (is_shared) return Result::invalid_value;
    for (const auto& step : graph->work) submit(stream, step);
    return count("graph launches");
  });
}
Result cuGraphExecDestroy(GraphExec graph) {
  delete graph;
  return Result::success;
}
int fake_peek(Address address) { return *reinterpret_cast<int*>(bytes_at(address)); }
int64_t fake_count(const char* what) {
  const std::scoped_lock lock(state.mutex);
  return state.counts[what];
}

Result cuEventCreate(Event* event, unsigned) {
  return in_context([&] { return answer(event, new OpaqueEvent); });
}
Result cuEventDestroy_v2(Event event) {
  delete event;
  return Result::success;
}
Result cuEventRecord(Event event, Stream stream) {
  return in_context([&] {
    if (is_captured(stream)) return cannot_be_captured;
    event->queue = queue_of(stream);
    event->position = event->queue->end() + 1;
    return submit(stream, [time = event->time] { *time = weft::now(); });
  });
}
Result cuStreamWaitEvent(Stream stream, Event event, unsigned) {
  return in_context(
      [&] { return submit(stream, [queue = event->queue, end = event->position] { queue->run_to(end); }); });
}
Result cuEventQuery(Event event) {
  return in_context([&] { return query(*event->queue, event->position); });
}
Result cuEventSynchronize(Event event) {
  return in_context([&] { return await(*event->queue, event->position); });
}
Result cuEventElapsedTime(float* milliseconds, Event start, Event end) {
  return in_context([&] {
    if (start->queue->done < start->position || end->queue->done < end->position) return Result::not_ready;
    return answer(milliseconds, static_cast<float>(static_cast<int64_t>(*end->time - *start->time)) / 1e6F);
  });
}

// "Linking" returns the PTX unchanged. A Function handle encodes only whether and how its launch fails.
Result cuLinkCreate_v2(unsigned, JitOption*, void**, Linker* linker) {
  return answer(linker, reinterpret_cast<Linker>(new std::string));
}
Result cuLinkAddData_v2(Linker linker, int, void* data, size_t size, const char*, unsigned, JitOption*,
                        void**) {
  return answer(reinterpret_cast<std::string*>(linker), std::string(static_cast<char*>(data), size));
}
Result cuLinkComplete(Linker linker, void** image, size_t* size) {
  *image = reinterpret_cast<std::string*>(linker)->data();
  return answer(size, reinterpret_cast<std::string*>(linker)->size());
}
Result cuLinkDestroy(Linker linker) {
  delete reinterpret_cast<std::string*>(linker);
  return Result::success;
}
Result cuModuleLoadData(Module* module, const void*) {
  return in_context([&] {
    count(std::this_thread::get_id() == first_thread ? "loads on the first thread"
                                                     : "loads on other threads");
    return answer(module, reinterpret_cast<Module>(&state));
  });
}
Result cuModuleUnload(Module) { return Result::success; }
Result cuModuleGetFunction(Function* function, Module, const char* name) {
  if (std::strstr(name, "refused") != nullptr)
    return answer(function, reinterpret_cast<Function>(&refused_function));
  if (std::strstr(name, "slow") != nullptr)
    return answer(function, reinterpret_cast<Function>(&slow_function));
  return answer(function,
                std::strstr(name, "fault") != nullptr ? nullptr : reinterpret_cast<Function>(&state));
}
Result cuFuncGetAttribute(int* value, FunctionAttribute name, Function) {
  return answer(value, name == FunctionAttribute::threads_per_block ? 1024 : 0);
}
Result cuFuncSetAttribute(Function, FunctionAttribute, int) { return Result::success; }
Result cuLaunchKernel(Function function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                      Stream stream, void**, void**) {
  if (function == reinterpret_cast<Function>(&refused_function)) return too_many_resources;
  const auto run = [=] {
    broken |= function == nullptr;
    if (function == reinterpret_cast<Function>(&slow_function))
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  return in_context([&] { return submit(stream, run); });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop
