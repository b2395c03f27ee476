// `weft completion`: prints a shell completion script, generated from the parser's commands and options.
#include <iostream>

#include "commands/commands.h"
#include "text.h"

namespace weft::tool {
namespace {

constexpr const char* completion_footer = R"(Examples:
  source <(weft completion bash)
  source <(weft completion zsh))";

std::vector<const CLI::App*> commands_of(const CLI::App& tool) { return tool.get_subcommands(nullptr); }

std::vector<std::string> long_names(const CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options())
    if (!option->get_group().empty()) std::ranges::copy(option->get_lnames(), std::back_inserter(names));
  return names;
}

/// The script completes commands and long flags. For other words, the shell completes file names.
std::string bash_script(const CLI::App& tool) {
  std::string commands;
  std::string cases;
  for (const CLI::App* command : commands_of(tool)) {
    commands += command->get_name() + " ";
    cases += "      " + command->get_name() + ") words='--" + join(long_names(*command), " --") + "' ;;\n";
  }
  return "_weft() {\n"
         "  local word=${COMP_WORDS[COMP_CWORD]} words=\n"
         "  if ((COMP_CWORD == 1)); then\n"
         "    words='" +
         commands + "--" + join(long_names(tool), " --") +
         "'\n"
         "  elif [[ $word == -* ]]; then\n"
         "    case ${COMP_WORDS[1]} in\n" +
         cases +
         "    esac\n"
         "  fi\n"
         "  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
         "}\n"
         "complete -o default -F _weft weft\n";
}

}  // namespace

Action define_completion(CLI::App& command) {
  const auto shell = std::make_shared<std::string>();
  command.footer(completion_footer);
  command.add_option("SHELL", *shell, "The shell to print the script for")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh"}));
  return [shell, &tool = *command.get_parent()] {
    if (*shell == "zsh")
      std::cout << "autoload -U +X compinit bashcompinit && compinit -i -D && bashcompinit\n";
    std::cout << bash_script(tool);
    return Exit::success;
  };
}

}  // namespace weft::tool
