#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
}  // namespace clang

namespace weft {

/// Makes a program's own `abs` or `max` an overload of the built-ins of that name, as it is on platforms that
/// declare them all in a header. It replaces only a built-in with the same parameters.
///
/// With -fdeclare-opencl-builtins, Clang declares a built-in only when the lookup of its name finds nothing.
/// That saves parsing the header, but any function of the program's would hide every built-in of its name.
std::unique_ptr<clang::ASTConsumer> keep_builtins_visible(clang::CompilerInstance& compiler);

}  // namespace weft
