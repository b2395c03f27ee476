#include "compiler/item/work_item.h"

#include <llvm/IR/DebugInfo.h>

#include "compiler/builtins/library.h"
#include "compiler/checks/checks.h"
#include "compiler/ir/error.h"
#include "compiler/item/passes.h"
#include "compiler/program/maths_intrinsics.h"
#include "compiler/program/module_flags.h"
#include "compiler/program/program_variables.h"
#include "compiler/program/signature.h"
#include "support/text.h"

namespace weft {

using namespace llvm;

namespace {

Function& find_kernel(Module& module, const std::string& name) {
  Function* kernel = module.getFunction(name);
  if (kernel == nullptr || kernel->isDeclaration())
    throw ProgramError("the program has no kernel '" + name + "'");
  return *kernel;
}

/// Returns the request's specialisation, with the sub-group size that the back end will use.
Specialization specialization_for(const GenerateRequest& request, const KernelSignature& kernel,
                                  const BackendTraits& traits) {
  Specialization facts = request.specialization;
  if (traits.fixed_sub_group_size == 0) return facts;
  facts.sub_group_size = traits.fixed_sub_group_size;
  if (kernel.required_sub_group_size != 0 && kernel.required_sub_group_size != facts.sub_group_size) {
    throw ProgramError(weft::concat("the kernel '", kernel.name, "' requires sub-groups of ",
                                    kernel.required_sub_group_size,
                                    ", but the device supports only sub-groups of ", facts.sub_group_size));
  }
  return facts;
}

}  // namespace

WorkItem make_work_item(Compilation& compilation, Backend& backend) {
  auto& [request, module, dumps, code] = compilation;
  const BackendTraits traits = backend.traits();
  const bool debug = traits.supports_debugging && has_flag(module, debug_flag);
  const bool checked = traits.supports_debugging && request.specialization.checked;
  const bool remarks = traits.supports_debugging && request.wants_remarks;
  if (!debug && !checked && !remarks) StripDebugInfo(module);

  if (checked) mark_for_checks(module, describe_kernel(find_kernel(module, request.kernel)), code.checks);
  lower_program_variables(module);  // This may define the kernel that was requested.
  Function& kernel = find_kernel(module, request.kernel);
  WorkItem item{.signature = describe_kernel(kernel)};
  if (DISubprogram* source = kernel.getSubprogram())
    item.first_line = DILocation::get(kernel.getContext(), source->getLine(), 0, source);
  const Specialization facts = specialization_for(request, item.signature, traits);
  lower_maths_intrinsics(module);

  Function& isolated = isolate_kernel(kernel, facts);
  lower_printf(module, traits);
  if (debug) item.variables.pin(isolated);
  for_each(module, guard_divisions);
  backend.replace_builtins();
  link_builtins(module);
  if (!checked) remove_library_checks(module);
  for_each(module, freeze_conversions);
  dumps.check("linked", module);

  inline_calls(isolated, traits, facts.sub_group_size, backend.prepare_for_inlining());
  record_scopes(isolated);
  Function& function = backend.adapt_inlined(isolated);
  if (checked) add_checks(function, item.signature, code.checks);
  specialize_queries(function, facts);
  dumps.after("inlined", module);
  item.function = &function;
  return item;
}

}  // namespace weft
