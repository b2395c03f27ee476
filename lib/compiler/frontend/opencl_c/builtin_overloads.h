#pragma once

#include <functional>
#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
class Token;
}  // namespace clang

namespace weft {

using TokenWatcher = std::function<void(const clang::Token&)>;

/// Makes a program's own `abs` or `max` an overload of the built-ins with that name, as on platforms that
/// declare all built-ins in a header. It replaces only a built-in with the same parameters.
///
/// With -fdeclare-opencl-builtins, Clang declares a built-in only when name lookup finds nothing else. That
/// saves parsing a large header, but a function of the program's would hide every built-in with its name.
///
/// This takes the preprocessor's only token watcher, and passes each token on to `next_watcher`.
std::unique_ptr<clang::ASTConsumer> keep_builtins_visible(clang::CompilerInstance& compiler,
                                                          TokenWatcher next_watcher);

}  // namespace weft
