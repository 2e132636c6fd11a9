#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "core/data/error.h"
#include "proto/wire/key_file.h"

namespace silenced {
namespace {

class KeygenCommand : public Command {
 public:
  Usage Describe() override {
    return {"keygen",
            "Make a key file for tcp://, and print its public key",
            {{.name = "FILE",
              .help = "A new file, which only you will be able to read",
              .take = [this](const std::string& path) { file_ = path; },
              .required = true},
             {"--server", "KEY", "For a client's file: the daemon's public key",
              [this](const std::string& text) {
                server_ = ParseKey(text).value_or("");
                if (server_.empty()) throw Error("a public key has 64 hexadecimal digits");
              }}},
            R"(Example:
  silence keygen daemon.key > daemon.public
  silence keygen sequencer.key --server $(cat daemon.public))"};
  }

  void Run(const ClientOptions& /*daemon*/) override {
    KeyFile keys = GenerateKeys();
    keys.server_key = server_;
    WriteKeyFile(file_, keys);
    Print(KeyText(keys.public_key) + '\n');
  }

 private:
  std::filesystem::path file_;
  std::string server_;
};

}  // namespace

std::unique_ptr<Command> MakeKeygen() { return std::make_unique<KeygenCommand>(); }

}  // namespace silenced
