#include "cpu/fault.h"

#include "runtime/programs/variants.h"
#include "runtime/schedule/trace.h"
#include "support/log.h"

namespace weft {
namespace {

std::string describe_fault(const Launch& launch, const CheckRecord& fault) {
  const NativeCode& code = launch.variant->code();
  const Remark& site = code.check_sites.at(fault.site);
  std::string text = site.line == 0 ? "" : concat(site.file, ":", site.line, ": ");
  text += concat("in the kernel '", launch.kernel->name, "', work-item (", fault.global_id[0], ", ",
                 fault.global_id[1], ", ", fault.global_id[2], ") ", site.text);
  if (fault.bytes == 0) return text;
  return concat(text, " ", fault.bytes, fault.bytes == 1 ? " byte" : " bytes", " at offset ", fault.offset,
                " of ", code.checked_objects.at(fault.object), ", which has ", fault.object_bytes);
}

}  // namespace

void report_fault(const Launch& launch, const CheckRecord& fault) {
  const std::string text = describe_fault(launch, fault);
  // A user who turned checks on wants to see faults even with the log off. With it on, the failed command is
  // logged anyway.
  if (settings().log == LogLevel::off) write_log(text);
  trace({.activity = Activity::fault, .name = text});
  fail(CL_OUT_OF_RESOURCES, text);
}

}  // namespace weft
