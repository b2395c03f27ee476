// Runs one workload file, or one overhead probe, on the first device of the first OpenCL platform
// and prints that platform's name, then the figures as one JSON object.
// docs/performance.md describes the workload directives.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <fstream>
#include <map>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;
using Words = std::vector<std::string>;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void ok(cl_int status, const std::string& what) {
  if (status != CL_SUCCESS) throw std::runtime_error(what + " returned " + std::to_string(status));
}

// Calls a clCreate* function, supplying and checking its trailing status argument.
template <class Create, class... Args>
auto make(const char* what, Create create, Args... args) {
  cl_int status = CL_SUCCESS;
  auto handle = create(args..., &status);
  ok(status, what);
  return handle;
}

// Calls `use` with a zero of the C++ type that an OpenCL C scalar type name stands for.
template <class Use>
void with_type(const std::string& name, Use use) {
  if (name == "uchar") return use(uint8_t{});
  if (name == "ushort") return use(uint16_t{});
  if (name == "int") return use(int32_t{});
  if (name == "uint") return use(uint32_t{});
  if (name == "ulong") return use(uint64_t{});
  if (name == "float") return use(float{});
  if (name == "double") return use(double{});
  throw std::runtime_error("unknown type " + name);
}

Words split(const std::string& text, char separator) {
  Words words;
  std::istringstream in(text);
  for (std::string word; std::getline(in, word, separator);)
    if (!word.empty()) words.push_back(word);
  return words;
}

std::string read_file(const std::string& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + path);
  return {std::istreambuf_iterator<char>(in), {}};
}

struct Device {
  cl_device_id id{};
  cl_context context{};
  cl_command_queue queue{};

  explicit Device(cl_device_type type) {
    cl_platform_id platform{};
    ok(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
    char name[256]{}, version[256]{};
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, nullptr);
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version, version, nullptr);
    std::printf("%s, %s\n", name, version);
    ok(clGetDeviceIDs(platform, type, 1, &id, nullptr), "clGetDeviceIDs");
    context = make("clCreateContext", clCreateContext, nullptr, 1u, &id, nullptr, nullptr);
    queue =
        make("clCreateCommandQueueWithProperties", clCreateCommandQueueWithProperties, context, id, nullptr);
  }

  cl_program build(const std::string& source) const {
    const char* text = source.c_str();
    cl_program program =
        source.rfind("\x03\x02\x23\x07", 0) == 0
            ? make("clCreateProgramWithIL", clCreateProgramWithIL, context, text, source.size())
            : make("clCreateProgramWithSource", clCreateProgramWithSource, context, 1u, &text, nullptr);
    if (clBuildProgram(program, 1, &id, "", nullptr, nullptr) == CL_SUCCESS) return program;
    std::string log(1 << 16, '\0');
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
    throw std::runtime_error(std::string("build failed: ") + log.c_str());
  }

  void finish() const { ok(clFinish(queue), "clFinish"); }
};

struct Memory {
  std::string type;
  std::vector<char> initial;
  cl_mem handle{};
};

struct Launch {
  cl_kernel kernel{};
  std::vector<size_t> global, local;
};

struct Check {
  std::string buffer;
  double tolerance = 0, outlier_share = 0;
};

// `how` is {"zero"}, {"uniform", low, high} or {"ramp", low, high}: a running sum of uniform steps.
std::vector<char> generate(const std::string& type, size_t count, const Words& how, size_t seed) {
  std::vector<char> bytes;
  with_type(type, [&](auto zero) {
    using T = decltype(zero);
    bytes.resize(count * sizeof(T));
    if (how.at(0) == "zero") return;
    const double low = std::stod(how.at(1)), high = std::stod(how.at(2));
    const bool ramp = how[0] == "ramp";
    std::mt19937_64 random(seed);
    T sum = 0;
    for (size_t i = 0; i < count; ++i) {
      const auto draw = T(low + (high - low) * std::ldexp(double(random() >> 11), -53));
      std::memcpy(&bytes[i * sizeof(T)], ramp ? &sum : &draw, sizeof(T));
      if (ramp) sum += draw;
    }
  });
  return bytes;
}

// Returns a workload's `//!` directives. If `large` is set, a `large` directive replaces the buffer or image
// of the same name, or all the launches.
std::vector<Words> directives_of(const std::string& source, bool large) {
  std::vector<Words> plain, larger;
  for (const std::string& line : split(source, '\n')) {
    if (line.rfind("//! ", 0) != 0) continue;
    const Words w = split(line.substr(4), ' ');
    if (w.at(0) != "large")
      plain.push_back(w);
    else if (large)
      larger.emplace_back(w.begin() + 1, w.end());
  }
  const auto is_replaced = [&](const Words& w) {
    return std::any_of(larger.begin(), larger.end(), [&](const Words& by) {
      return by[0] == w[0] && (w[0] == "launch" || by.at(1) == w.at(1));
    });
  };
  plain.erase(std::remove_if(plain.begin(), plain.end(), is_replaced), plain.end());
  plain.insert(plain.end(), larger.begin(), larger.end());
  return plain;
}

class Workload {
 public:
  // For a module NAME.spv, the directives are in NAME.cl.
  Workload(const Device& device, const std::string& path, bool large)
      : device_(device), source_(read_file(path)) {
    for (const Words& w : directives_of(read_file(path.substr(0, path.rfind('.')) + ".cl"), large)) {
      if (w.at(0) == "buffer")
        add_buffer(w);
      else if (w[0] == "image")
        add_image(w);
      else if (w[0] == "launch")
        launch_lines_.push_back(w);
      else if (w[0] == "check")
        checks_.push_back({w.at(1), std::stod(w.at(2)), w.size() > 3 ? std::stod(w[3]) : 0});
      else
        throw std::runtime_error("unknown directive " + w[0]);
    }
  }

  void build() {
    cl_program program = device_.build(source_);
    for (const Words& w : launch_lines_) launches_.push_back(prepare(program, w));
  }

  // Restores the checked buffers, then times one pass over the launches.
  double run() {
    for (const Check& check : checks_) {
      const Memory& m = memory_.at(check.buffer);
      ok(clEnqueueWriteBuffer(device_.queue, m.handle, CL_TRUE, 0, m.initial.size(), m.initial.data(), 0,
                              nullptr, nullptr),
         "clEnqueueWriteBuffer");
    }
    const auto start = Clock::now();
    for (const Launch& l : launches_)
      ok(clEnqueueNDRangeKernel(device_.queue, l.kernel, l.global.size(), nullptr, l.global.data(),
                                l.local.empty() ? nullptr : l.local.data(), 0, nullptr, nullptr),
         "clEnqueueNDRangeKernel");
    device_.finish();
    return seconds_since(start);
  }

  // Writes the results to `path` where that file is absent; otherwise compares them with it.
  bool agrees_with(const std::string& path) const {
    std::ifstream in(path, std::ios::binary);
    std::string all;
    for (const Check& check : checks_) {
      const Memory& m = memory_.at(check.buffer);
      std::vector<char> got(m.initial.size()), want(got.size());
      ok(clEnqueueReadBuffer(device_.queue, m.handle, CL_TRUE, 0, got.size(), got.data(), 0, nullptr,
                             nullptr),
         "clEnqueueReadBuffer");
      if (got == m.initial) return false;
      if (!in.is_open())
        all.append(got.data(), got.size());
      else if (!in.read(want.data(), want.size()) || !close(m.type, got, want, check))
        return false;
    }
    if (!in.is_open()) std::ofstream(path, std::ios::binary) << all;
    return true;
  }

 private:
  static bool close(const std::string& type, const std::vector<char>& got, const std::vector<char>& want,
                    const Check& check) {
    size_t count = 0, outliers = 0;
    with_type(type, [&](auto a) {
      auto b = a;
      for (count = 0; count < got.size() / sizeof a; ++count) {
        std::memcpy(&a, &got[count * sizeof a], sizeof a);
        std::memcpy(&b, &want[count * sizeof a], sizeof a);
        const double allowed = check.tolerance * std::max(1.0, std::abs(double(b)));
        const bool is_close = allowed > 0 && std::abs(double(a) - double(b)) <= allowed;
        outliers += a != b && !is_close;
      }
    });
    return outliers <= check.outlier_share * count;
  }

  void add_buffer(const Words& w) {
    Memory& m = memory_[w.at(1)];
    m.type = w.at(2);
    m.initial = generate(m.type, std::stoull(w.at(3)), Words(w.begin() + 4, w.end()), memory_.size());
    m.handle = make("clCreateBuffer", clCreateBuffer, device_.context, cl_mem_flags(CL_MEM_COPY_HOST_PTR),
                    m.initial.size(), (void*)m.initial.data());
  }

  void add_image(const Words& w) {
    Memory& m = memory_[w.at(1)];
    const bool bytes = w.at(2) == "uchar";
    const cl_image_format format{CL_RGBA, cl_channel_type(bytes ? CL_UNORM_INT8 : CL_FLOAT)};
    cl_image_desc shape{};
    shape.image_type = w.size() > 5 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
    shape.image_depth = w.size() > 5 ? std::stoull(w[5]) : 1;
    shape.image_width = std::stoull(w.at(3));
    shape.image_height = std::stoull(w.at(4));
    m.initial = generate(w[2], 4 * shape.image_width * shape.image_height * shape.image_depth,
                         {"uniform", "0", bytes ? "256" : "1"}, memory_.size());
    m.handle = make("clCreateImage", clCreateImage, device_.context, cl_mem_flags(CL_MEM_COPY_HOST_PTR),
                    &format, &shape, (void*)m.initial.data());
  }

  Launch prepare(cl_program program, const Words& w) const {
    Launch launch;
    launch.kernel = make("clCreateKernel", clCreateKernel, program, w.at(1).c_str());
    for (const auto& n : split(w.at(2), 'x')) launch.global.push_back(std::stoull(n));
    if (w.at(3) != "auto")
      for (const auto& n : split(w[3], 'x')) launch.local.push_back(std::stoull(n));
    for (cl_uint i = 0; i + 4 < w.size(); ++i) {
      const Words arg = split(w[i + 4], ':');
      const auto set = [&](size_t size, const void* value) {
        ok(clSetKernelArg(launch.kernel, i, size, value), "clSetKernelArg " + w[i + 4]);
      };
      if (arg.size() == 1)
        set(sizeof(cl_mem), &memory_.at(arg[0]).handle);
      else if (arg[0] == "local")
        set(std::stoull(arg[1]), nullptr);
      else
        with_type(arg[0], [&](auto value) {
          value = decltype(value)(std::stod(arg[1]));
          set(sizeof value, &value);
        });
    }
    return launch;
  }

  const Device& device_;
  std::string source_;
  std::map<std::string, Memory> memory_;
  std::vector<Words> launch_lines_;
  std::vector<Launch> launches_;
  std::vector<Check> checks_;
};

void measure_workload(const Device& device, const std::string& path, const std::string& reference,
                      bool large) {
  Workload workload(device, path, large);
  auto start = Clock::now();
  workload.build();
  const double build = seconds_since(start), first = workload.run();
  double best = first;
  start = Clock::now();
  for (int runs = 0; runs < 2 || (runs < 50 && seconds_since(start) < 0.25); ++runs)
    best = std::min(best, workload.run());
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);  // Before the comparison makes its copies.
  // Work that a platform defers to the first launch counts as compile time.
  std::printf("{\"run\": %g, \"compile\": %g, \"peak_kib\": %ld, \"agrees\": %s}\n", best,
              build + first - best, usage.ru_maxrss, workload.agrees_with(reference) ? "true" : "false");
}

template <class Body>
double median_seconds(int times, Body body) {
  std::vector<double> samples;
  for (int i = 0; i < times; ++i) {
    const auto start = Clock::now();
    body();
    samples.push_back(seconds_since(start));
  }
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

void measure_overheads(const Device& device, Clock::time_point process_start) {
  constexpr size_t items = 1024;
  constexpr int trips = 2000, batches = 9, batch = 2000;
  std::vector<cl_int> data(items);
  const size_t bytes = items * sizeof(cl_int);
  cl_mem buffer = make("clCreateBuffer", clCreateBuffer, device.context, cl_mem_flags(CL_MEM_COPY_HOST_PTR),
                       bytes, (void*)data.data());
  cl_kernel kernel =
      make("clCreateKernel", clCreateKernel,
           device.build("kernel void bump(global int* x) { x[get_global_id(0)] += 1; }"), "bump");
  ok(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "clSetKernelArg");
  int launches = 0;
  const auto launch = [&] {
    ok(clEnqueueNDRangeKernel(device.queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr),
       "clEnqueueNDRangeKernel");
    ++launches;
  };
  const auto read = [&] {
    ok(clEnqueueReadBuffer(device.queue, buffer, CL_TRUE, 0, bytes, data.data(), 0, nullptr, nullptr),
       "clEnqueueReadBuffer");
  };
  launch();
  read();
  const double first_result = seconds_since(process_start);
  const double round_trip = median_seconds(trips, [&] {
    launch();
    device.finish();
  });
  const double queued = median_seconds(batches,
                                       [&] {
                                         for (int i = 0; i < batch; ++i) launch();
                                         device.finish();
                                       }) /
                        batch;
  const double small_read = median_seconds(trips, read);
  const bool right = std::all_of(data.begin(), data.end(), [&](cl_int x) { return x == launches; });
  std::printf(
      "{\"first_result\": %g, \"round_trip\": %g, \"queued_launch\": %g, \"small_read\": %g, "
      "\"agrees\": %s}\n",
      first_result, round_trip, queued, small_read, right ? "true" : "false");
}

// Measures an enqueue with few and with 100,000 commands pending, the CPU time of one second with an idle
// queue, and creating, filling and releasing a 64 MiB buffer.
void measure_upkeep(const Device& device) {
  constexpr size_t bytes = size_t{64} << 20, items = bytes / sizeof(cl_int), batch = 1000, pending = 100'000;
  cl_kernel kernel =
      make("clCreateKernel", clCreateKernel,
           device.build("kernel void mark(global int* x) { x[get_global_id(0)] = 1; }"), "mark");
  const auto bind_buffer = [&] {
    cl_mem buffer = make("clCreateBuffer", clCreateBuffer, device.context, cl_mem_flags(0), bytes, nullptr);
    ok(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "clSetKernelArg");
    return buffer;
  };
  const auto launch = [&](size_t size, cl_event gate = nullptr) {
    ok(clEnqueueNDRangeKernel(device.queue, kernel, 1, nullptr, &size, nullptr, gate ? 1 : 0,
                              gate ? &gate : nullptr, nullptr),
       "clEnqueueNDRangeKernel");
  };
  const double fresh_buffer = median_seconds(15, [&] {
    cl_mem buffer = bind_buffer();
    launch(items);
    device.finish();
    clReleaseMemObject(buffer);
  });

  cl_mem marks = bind_buffer();
  cl_event gate = make("clCreateUserEvent", clCreateUserEvent, device.context);
  launch(64, gate);
  const auto enqueue_seconds = [&] {
    return median_seconds(5,
                          [&] {
                            for (size_t i = 0; i < batch; ++i) launch(64);
                          }) /
           batch;
  };
  const double few_pending = enqueue_seconds();
  for (size_t i = 0; i < pending; ++i) launch(64);
  const double many_pending = enqueue_seconds();
  ok(clSetUserEventStatus(gate, CL_COMPLETE), "clSetUserEventStatus");
  cl_int last = 0;
  ok(clEnqueueReadBuffer(device.queue, marks, CL_TRUE, 63 * sizeof last, sizeof last, &last, 0, nullptr,
                         nullptr),
     "clEnqueueReadBuffer");

  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(std::chrono::seconds(1));
  const double idle = double(std::clock() - before + 1) / CLOCKS_PER_SEC;
  std::printf(
      "{\"few_pending\": %g, \"many_pending\": %g, \"idle_second\": %g, \"fresh_buffer\": %g, \"agrees\": "
      "%s}\n",
      few_pending, many_pending, idle, fresh_buffer, last == 1 ? "true" : "false");
}

// Measures a hundred small launches, both enqueued one by one and replayed from a command buffer.
void measure_replay(const Device& device) {
  constexpr size_t items = 64, launches = 100;
  constexpr int times = 300;
  cl_platform_id platform{};
  ok(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
  const auto find = [&](auto* function, const char* name) {
    function = reinterpret_cast<decltype(function)>(clGetExtensionFunctionAddressForPlatform(platform, name));
    if (function == nullptr) throw std::runtime_error(std::string("the platform has no ") + name);
    return function;
  };
  // The extension is provisional, and packaged headers have an older form of it.
  using Create = void*(cl_uint, const cl_command_queue*, const cl_ulong*, cl_int*);
  using Record = cl_int(void*, cl_command_queue, const cl_ulong*, cl_kernel, cl_uint, const size_t*,
                        const size_t*, const size_t*, cl_uint, const cl_uint*, cl_uint*, void**);
  using Finalize = cl_int(void*);
  using Replay = cl_int(cl_uint, cl_command_queue*, void*, cl_uint, const cl_event*, cl_event*);
  const auto record = find((Record*)nullptr, "clCommandNDRangeKernelKHR");
  const auto replay = find((Replay*)nullptr, "clEnqueueCommandBufferKHR");

  std::vector<cl_int> data(items);
  cl_mem buffer = make("clCreateBuffer", clCreateBuffer, device.context, cl_mem_flags(CL_MEM_COPY_HOST_PTR),
                       items * sizeof(cl_int), (void*)data.data());
  cl_kernel kernel =
      make("clCreateKernel", clCreateKernel,
           device.build("kernel void bump(global int* x) { x[get_global_id(0)] += 1; }"), "bump");
  ok(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "clSetKernelArg");
  void* commands = make("clCreateCommandBufferKHR", find((Create*)nullptr, "clCreateCommandBufferKHR"), 1u,
                        &device.queue, nullptr);
  for (size_t i = 0; i < launches; ++i)
    ok(record(commands, nullptr, nullptr, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr, nullptr),
       "clCommandNDRangeKernelKHR");
  ok(find((Finalize*)nullptr, "clFinalizeCommandBufferKHR")(commands), "clFinalizeCommandBufferKHR");

  const double enqueued = median_seconds(times, [&] {
    for (size_t i = 0; i < launches; ++i)
      ok(clEnqueueNDRangeKernel(device.queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr),
         "clEnqueueNDRangeKernel");
    device.finish();
  });
  const double replayed = median_seconds(times, [&] {
    ok(replay(0, nullptr, commands, 0, nullptr, nullptr), "clEnqueueCommandBufferKHR");
    device.finish();
  });
  ok(clEnqueueReadBuffer(device.queue, buffer, CL_TRUE, 0, items * sizeof(cl_int), data.data(), 0, nullptr,
                         nullptr),
     "clEnqueueReadBuffer");
  std::printf("{\"enqueued\": %g, \"replayed\": %g, \"agrees\": %s}\n", enqueued / launches,
              replayed / launches,
              data == std::vector<cl_int>(items, 2 * times * launches) ? "true" : "false");
}

// Measures 256 MiB transfers: to and from pageable memory, to and from pinned memory, and within the device.
void measure_transfers(const Device& device) {
  constexpr size_t bytes = size_t{256} << 20;
  const auto buffer = [&](cl_mem_flags flags) {
    return make("clCreateBuffer", clCreateBuffer, device.context, flags, bytes, nullptr);
  };
  cl_mem first = buffer(0), second = buffer(0);
  const std::vector<char> sent = generate("ulong", bytes / 8, {"uniform", "0", "1e18"}, 1);
  std::vector<char> pageable = sent;
  auto* pinned = static_cast<char*>(make(
      "clEnqueueMapBuffer", clEnqueueMapBuffer, device.queue, buffer(CL_MEM_ALLOC_HOST_PTR), cl_bool(CL_TRUE),
      cl_map_flags(CL_MAP_READ | CL_MAP_WRITE), size_t{0}, bytes, 0u, nullptr, nullptr));
  const auto time = [&](auto transfer, auto... arguments) {
    return median_seconds(7, [&] {
      ok(transfer(device.queue, arguments..., 0, nullptr, nullptr), "a transfer");
      device.finish();
    });
  };
  const double write = time(clEnqueueWriteBuffer, first, CL_TRUE, 0, bytes, pageable.data());
  const double pinned_read = time(clEnqueueReadBuffer, first, CL_TRUE, 0, bytes, pinned);
  const double pinned_write = time(clEnqueueWriteBuffer, second, CL_TRUE, 0, bytes, pinned);
  const double copy = time(clEnqueueCopyBuffer, second, first = buffer(0), 0, 0, bytes);
  std::fill(pageable.begin(), pageable.end(), 0);
  const double read = time(clEnqueueReadBuffer, first, CL_TRUE, 0, bytes, pageable.data());
  std::printf(
      "{\"write\": %g, \"read\": %g, \"pinned_write\": %g, \"pinned_read\": %g, \"copy\": %g, \"agrees\": "
      "%s}\n",
      write, read, pinned_write, pinned_read, copy, pageable == sent ? "true" : "false");
}

}  // namespace

int main(int argc, char** argv) try {
  const auto start = Clock::now();
  const Words args(argv + 1, argv + argc);
  if (args.size() < 2 || args.size() > 4)
    throw std::runtime_error(
        "usage: measure cpu|gpu overheads|upkeep|replay|transfers|WORKLOAD.cl|MODULE.spv REFERENCE [large]");
  const Device device(args[0] == "gpu" ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU);
  if (args[1] == "overheads")
    measure_overheads(device, start);
  else if (args[1] == "upkeep")
    measure_upkeep(device);
  else if (args[1] == "replay")
    measure_replay(device);
  else if (args[1] == "transfers")
    measure_transfers(device);
  else
    measure_workload(device, args[1], args.at(2), args.size() == 4);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
