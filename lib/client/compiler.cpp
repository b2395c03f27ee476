#include "client/compiler.h"

#include <mutex>
#include <ranges>

#include "client/cache.h"
#include "protocol/build_id.h"
#include "support/environment.h"
#include "support/files.h"
#include "support/log.h"
#include "support/process/helper_process.h"
#include "support/threads.h"

namespace weft {
namespace {

using Compiler = std::unique_ptr<HelperProcess>;

/// Running compiler processes that have no request. `mutex_` guards the list, and no other lock is taken
/// under it.
class IdleCompilers {
 public:
  /// Returns null if no compiler is idle.
  Compiler take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return nullptr;
    Compiler compiler = std::move(idle_.back());
    idle_.pop_back();
    return compiler;
  }
  void put_back(Compiler compiler) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(compiler));
  }

 private:
  std::mutex mutex_;
  std::vector<Compiler> idle_;
};

/// Resolved when the driver is loaded, because its path may be relative and the application may change its
/// working folder.
const std::filesystem::path& driver_folder = *new std::filesystem::path(own_path().parent_path());

Compiler start_compiler() {
  const std::filesystem::path path = compiler_path();
  log(LogLevel::info, "starting ", to_utf8(path));
  return std::make_unique<HelperProcess>(path, std::vector<std::string>{"--serve", std::string(build_id())});
}

Reply exchange_with(Compiler compiler, const Bytes& message) {
  const auto deadline =
      settings().compile_seconds == 0
          ? HelperProcess::Deadline::max()
          : HelperProcess::Deadline::clock::now() + std::chrono::seconds(settings().compile_seconds);
  compiler->send(message, deadline);
  const auto size = decode<uint64_t>(compiler->receive(sizeof(uint64_t), deadline));
  auto reply = decode<Reply>(compiler->receive(size, deadline));
  // A compiler that reported an internal error may have corrupt state, so it is not reused.
  if (reply.outcome != Outcome::internal_error) per_process<IdleCompilers>().put_back(std::move(compiler));
  return reply;
}

Reply ask_process(const Request& request) {
  const Bytes message = encode(encode(request));
  if (Compiler compiler = per_process<IdleCompilers>().take()) {
    try {
      return exchange_with(std::move(compiler), message);
    } catch (const HelperProcess::Terminated& terminated) {
      if (terminated.timed_out) throw;  // Otherwise it probably exited after its idle timeout.
    }
  }
  return exchange_with(start_compiler(), message);
}

Reply failed(Outcome outcome, const std::string& reason) {
  return {.outcome = outcome, .log = concat("error: ", reason, "\n")};
}

Reply ask_and_catch_failures(const Request& request) try {
  return ask_process(request);
} catch (const HelperProcess::Terminated& terminated) {
  return failed(Outcome::internal_error,
                terminated.timed_out ? concat("the compiler was stopped after ", settings().compile_seconds,
                                              " seconds, which is the limit that WEFT_COMPILE_SECONDS sets")
                                     : concat("the compiler crashed or was stopped\n", terminated.what()));
} catch (const MalformedMessage& error) {
  return failed(Outcome::internal_error, concat("the compiler's reply is malformed: ", error.what()));
} catch (const std::system_error& error) {
  return failed(Outcome::failure, error.what());
}

/// Saves a request that caused an internal error, and returns a log line with the command that replays it.
std::string save_for_replay(const Request& request) {
  const std::optional<std::filesystem::path> path = keep_in_cache("failed.request", encode(request));
  return path ? concat("To reproduce this, run: weft-compile --replay \"", to_utf8(*path), "\"\n")
              : "The request was not saved for weft-compile --replay, because the kernel cache is off or "
                "cannot be written.\n";
}

}  // namespace

std::filesystem::path compiler_path() {
  namespace fs = std::filesystem;
  if (!settings().compiler.empty()) return settings().compiler;
  // The compiler is beside the driver, in an installation's bin folder, or in ../bin of a build tree or an
  // SDK.
  std::vector<fs::path> folders = {driver_folder, driver_folder / WEFT_LIBRARY_TO_PROGRAMS,
                                   driver_folder / "../bin"};
  // The wheel has a copy of the driver in lib/python3.N/site-packages/pyopencl/.libs.
  if (driver_folder.filename() == ".libs") folders.push_back(driver_folder / "../../../../../bin");
  // The PATH is searched too, since the drop-in library may have been copied beside a program without the
  // compiler.
  const std::string search_path = environment_variable("PATH").value_or("");
  for (const auto folder : std::views::split(search_path, fs::path::preferred_separator == '/' ? ':' : ';'))
    folders.push_back(from_utf8({folder.begin(), folder.end()}));

  std::error_code ignored;
  for (const fs::path& folder : folders) {
    const fs::path path = (folder / WEFT_COMPILER_FILE).lexically_normal();
    if (folder.is_absolute() && exists(path, ignored)) return path;
  }
  // A relative path would run a program from the working folder, which may be untrusted.
  return (driver_folder.is_absolute() ? driver_folder : "/") / WEFT_COMPILER_FILE;
}

Reply ask_compiler(const Request& request) {
  const CacheEntry entry(request);
  if (std::optional<Reply> reply = entry.load()) return std::move(*reply);
  Reply reply = ask_and_catch_failures(request);
  entry.store(reply);
  if (reply.outcome == Outcome::internal_error) reply.log += save_for_replay(request);
  return reply;
}

Reply successful_reply(const Request& request) {
  Reply reply = ask_compiler(request);
  if (reply.outcome != Outcome::success) throw std::runtime_error("a kernel does not compile: " + reply.log);
  return reply;
}

void dismiss_compilers() {
  while (per_process<IdleCompilers>().take()) {
  }
}

}  // namespace weft
