#include "cpu/checker/findings.h"

#include <set>

#include "runtime/schedule/trace.h"
#include "support/log.h"
#include "support/threads.h"

namespace weft {
namespace {

bool is_new_to_process(const Fault& fault) {
  struct Printed {
    std::mutex mutex;
    std::set<std::string> identities;
  };
  auto& printed = per_process<Printed>();
  const std::scoped_lock lock(printed.mutex);
  return printed.identities.insert(fault.identity()).second;
}

}  // namespace

void Findings::keep(const Key& key, Found found) {
  const auto [place, is_new] = found_.emplace(key, found);
  if (is_new) return;
  Found& own = place->second;
  if (found.moment < own.moment) std::swap(own, found);
  own.fault.count += found.fault.count;
}

void Findings::merge(const Findings& other) {
  for (const auto& [key, found] : other.found_) keep(key, found);
}

void Findings::report() const {
  std::multimap<std::pair<uint64_t, size_t>, const Fault*> in_order;
  for (const auto& [key, found] : found_) in_order.emplace(found.moment, &found.fault);
  const Fault* failure = nullptr;
  CheckedLaunch launch;
  for (const auto& [moment, fault] : in_order) {
    if (failure == nullptr && fault->fails_launch() && !settings().keeps_going) failure = fault;
    launch.faults.push_back(*fault);
    // A user who turned checks on wants to see faults even with the log off. With it on, the failed command
    // is logged anyway.
    if (!is_tracing() && is_new_to_process(*fault) && (fault != failure || settings().log == LogLevel::off))
      write_log(fault->message);
  }
  trace(launch);
  if (failure != nullptr) fail(CL_OUT_OF_RESOURCES, failure->message);
}

std::string name_of_object(const CheckTables& tables, uint32_t object) {
  return object == unknown_object ? "memory that a stored pointer leads to" : tables.objects.at(object).name;
}

}  // namespace weft
