#include "compiler/cpu/isa/x86_zero_extensions.h"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

#include "compiler/ir/error.h"

namespace weft {

using namespace llvm;

namespace {

/// Looks an opcode up by name, because LLVM does not install the header with x86's opcodes.
const MCInstrDesc& instruction_named(const MachineFunction& function, StringRef name) {
  const TargetInstrInfo& instructions = *function.getSubtarget().getInstrInfo();
  for (unsigned opcode = 0; opcode < instructions.getNumOpcodes(); ++opcode)
    if (instructions.getName(opcode) == name) return instructions.get(opcode);
  throw InternalError("the back end has no instruction " + name.str());
}

bool extends_an_uncleared_register(const MachineInstr& instruction, const MachineRegisterInfo& registers) {
  if (!instruction.isSubregToReg()) return false;
  const Register source = instruction.getOperand(2).getReg();
  if (!source.isVirtual() || registers.getTargetRegisterInfo()->getRegSizeInBits(source, registers) != 32)
    return false;
  const MachineInstr* definition = registers.getVRegDef(source);
  return definition != nullptr && (definition->isCopy() || definition->isPHI());
}

class ZeroExtensionRepair : public MachineFunctionPass {
 public:
  ZeroExtensionRepair() : MachineFunctionPass(id) {}

  bool runOnMachineFunction(MachineFunction& function) override {
    MachineRegisterInfo& registers = function.getRegInfo();
    const MCInstrDesc* move = nullptr;
    for (MachineBasicBlock& block : function) {
      for (MachineInstr& extension : block) {
        if (!extends_an_uncleared_register(extension, registers)) continue;
        if (move == nullptr) move = &instruction_named(function, "MOV32rr");
        MachineOperand& source = extension.getOperand(2);
        const Register cleared = registers.cloneVirtualRegister(source.getReg());
        BuildMI(block, extension, extension.getDebugLoc(), *move, cleared).add(source);
        source.setReg(cleared);
      }
    }
    return move != nullptr;
  }

 private:
  static inline char id = 0;
};

}  // namespace

Pass* create_x86_zero_extension_repair() { return new ZeroExtensionRepair; }

}  // namespace weft
