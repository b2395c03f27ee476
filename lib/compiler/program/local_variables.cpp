#include "compiler/program/local_variables.h"

#include <llvm/IR/Module.h>

#include <map>

#include "compiler/ir/address_spaces.h"
#include "compiler/ir/cache_line.h"
#include "compiler/ir/reach.h"

namespace weft {

LocalLayout lay_out_local_variables(const llvm::Function& kernel) {
  const llvm::DataLayout& data_layout = kernel.getParent()->getDataLayout();
  const auto size = [&](const llvm::GlobalVariable* variable) -> uint64_t {
    return data_layout.getTypeAllocSize(variable->getValueType());
  };
  const auto alignment = [&](const llvm::GlobalVariable* variable) {
    const uint64_t asked = variable->getPointerAlignment(data_layout).value();
    // Align arrays to a cache line, so that a gang's vector access does not straddle two.
    return size(variable) % cache_line_bytes == 0 ? std::max<uint64_t>(asked, cache_line_bytes) : asked;
  };

  // Sorting by alignment, and rounding each size up, leaves no padding between the variables.
  std::multimap<uint64_t, llvm::GlobalVariable*, std::greater<>> by_alignment;
  for (llvm::GlobalVariable* variable : find_reach(kernel).variables) {
    if (variable->getAddressSpace() == local_space) by_alignment.emplace(alignment(variable), variable);
  }

  LocalLayout layout;
  for (const auto& [aligned_to, variable] : by_alignment) {
    layout.offsets[variable] = layout.bytes;
    layout.bytes = llvm::SaturatingAdd(layout.bytes, llvm::alignTo(size(variable), aligned_to));
  }
  return layout;
}

}  // namespace weft
