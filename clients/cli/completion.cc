// Shell completion. The shells' scripts only ask `silence completion words`, which answers from
// the commands' own declarations.
#include <algorithm>
#include <cctype>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clients/cli/command.h"
#include "clients/cli/console.h"

namespace silenced {
namespace {

// What was typed travels through a pipe and is never expanded. The shell itself completes and
// quotes the names of files.
constexpr std::string_view kBashCompletion = R"-(_silence() {
  mapfile -t COMPREPLY < <(printf '%s\0' "${COMP_WORDS[@]:1:COMP_CWORD}" |
    "${1/#\~\//"$HOME"/}" completion words 2>/dev/null)
}
complete -o default -F _silence silence
)-";

constexpr std::string_view kZshCompletion = R"-(_silence() {
  local -a offers
  offers=(${(f)"$(printf '%s\0' "${(@)words[2,CURRENT]}" |
    "${words[1]/#\~\//$HOME/}" completion words 2>/dev/null)"})
  compadd -a offers || _files
}
compdef _silence silence
)-";

// The literal words of a value such as "rows|columns" or "K|all".
std::vector<std::string> LiteralChoices(const Argument& option) {
  std::vector<std::string> choices;
  std::istringstream text(option.value);
  for (std::string choice; std::getline(text, choice, '|');) {
    if (std::ranges::all_of(choice, [](unsigned char c) { return std::islower(c) != 0; })) {
      choices.push_back(choice);
    }
  }
  return choices;
}

// Follows a command line word by word. It passes over words that it does not know.
class LineSoFar {
 public:
  LineSoFar(const Usage& program, const std::vector<Usage>& commands)
      : program_(program), commands_(commands), command_(&program) {}

  void Take(const std::string& word) {
    // Bash makes three words of --option=value.
    if (word == "=" || std::exchange(awaited_, nullptr) != nullptr) return;
    for (const Argument* option : Options()) {
      if (option->name == word && !option->value.empty()) awaited_ = option;
    }
    for (const auto& [name, command] : Subcommands()) {
      if (name == word) command_ = command;
    }
  }

  // Whatever may stand where `typed` begins. Nothing leaves it to the names of files.
  std::vector<std::string> Offers(std::string_view typed) const {
    std::vector<std::string> offers;
    if (awaited_ != nullptr) {
      offers = LiteralChoices(*awaited_);
    } else if (typed.starts_with('-')) {
      for (const Argument* option : Options()) offers.push_back(option->name);
      offers.emplace_back("--help");
      if (command_ == &program_) offers.emplace_back("--version");
    } else {
      for (const auto& subcommand : Subcommands()) offers.push_back(subcommand.first);
    }
    std::erase_if(offers, [&](const std::string& offer) { return !offer.starts_with(typed); });
    return offers;
  }

 private:
  std::vector<const Argument*> Options() const {
    std::vector<const Argument*> options;
    const auto add = [&](const Usage& usage) {
      for (const Argument& argument : usage.arguments) {
        if (argument.name.starts_with("--")) options.push_back(&argument);
      }
    };
    if (command_ != &program_) add(*command_);
    if (!command_->group) add(program_);
    return options;
  }

  // Each with the last word of its name.
  std::vector<std::pair<std::string, const Usage*>> Subcommands() const {
    const std::string group = command_ == &program_ ? "" : command_->name + " ";
    std::vector<std::pair<std::string, const Usage*>> found;
    for (const Usage& command : commands_) {
      if (command.name.starts_with(group) &&
          command.name.find(' ', group.size()) == std::string::npos) {
        found.emplace_back(command.name.substr(group.size()), &command);
      }
    }
    return found;
  }

  const Usage& program_;
  const std::vector<Usage>& commands_;
  const Usage* command_;
  // The option whose value comes next.
  const Argument* awaited_ = nullptr;
};

class CompletionScriptCommand : public Command {
 public:
  CompletionScriptCommand(std::string shell, std::string_view script)
      : shell_(std::move(shell)), script_(script) {}

  Usage Describe() override {
    return {"completion " + shell_,
            "Print the script for " + shell_,
            {},
            "For ~/." + shell_ + "rc:\n  source <(silence completion " + shell_ + ")"};
  }

  void Run(const ClientOptions& /*daemon*/) override { Print(script_); }

 private:
  std::string shell_;
  std::string_view script_;
};

class CompletionWordsCommand : public Command {
 public:
  CompletionWordsCommand(Usage program, const std::vector<Usage>& commands)
      : program_(std::move(program)), commands_(commands) {}

  Usage Describe() override {
    return {"completion words",
            "Print the ways to complete a command line, for the scripts",
            {},
            R"(Reads the words after 'silence' from standard input, each ended by a null byte.

Example:
  printf '%s\0' job st | silence completion words)"};
  }

  void Run(const ClientOptions& /*daemon*/) override {
    std::vector<std::string> words;
    for (std::string word; std::getline(std::cin, word, '\0');) words.push_back(word);
    if (words.empty() || words.back() == "=") words.emplace_back();
    LineSoFar line(program_, commands_);
    for (std::size_t i = 0; i + 1 < words.size(); ++i) line.Take(words[i]);
    for (const std::string& offer : line.Offers(words.back())) Print(offer + "\n");
  }

 private:
  Usage program_;
  const std::vector<Usage>& commands_;
};

}  // namespace

std::unique_ptr<Command> MakeCompletionBash() {
  return std::make_unique<CompletionScriptCommand>("bash", kBashCompletion);
}

std::unique_ptr<Command> MakeCompletionZsh() {
  return std::make_unique<CompletionScriptCommand>("zsh", kZshCompletion);
}

std::unique_ptr<Command> MakeCompletionWords(Usage program, const std::vector<Usage>& commands) {
  return std::make_unique<CompletionWordsCommand>(std::move(program), commands);
}

}  // namespace silenced
