#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
}  // namespace clang

namespace weft {

/// Makes a program's own `abs` or `max` an overload of the built-ins with that name, as on platforms that
/// declare all built-ins in a header. It replaces only a built-in with the same parameters.
///
/// With -fdeclare-opencl-builtins, Clang declares a built-in only when name lookup finds nothing else. That
/// saves parsing a large header, but a function of the program's would hide every built-in with its name.
std::unique_ptr<clang::ASTConsumer> keep_builtins_visible(clang::CompilerInstance& compiler);

}  // namespace weft
