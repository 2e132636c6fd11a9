#include <fmt/core.h>

#include <fstream>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/dashboard/routes.h"
#include "clients/dashboard/server.h"
#include "core/data/error.h"

namespace silenced {
namespace {

class DashboardCommand : public Command {
 public:
  Usage Describe() override {
    return {"dashboard",
            "Serve a live, read-only web page of all projects, and /metrics",
            {{"--port", "N", "The port on 127.0.0.1; 0 picks a free one (default 8745)",
              [this](const std::string& text) {
                port_ = static_cast<std::uint16_t>(text == "0" ? 0 : ParseCount(text, 65535));
              }},
             {"--token-file", "FILE", "Take the token from this file, not a new random one",
              [this](const std::string& path) { token_file_ = path; }}},
            R"(Prints the page's address, then runs until Ctrl-C, also while the daemon is away.
The address holds a token: whoever has it, on this machine, can see every project.

Example, from a laptop:
  ssh -L 8745:127.0.0.1:8745 server silence dashboard)"};
  }

  void Run(const ClientOptions& daemon) override {
    const std::string token = token_file_ ? ReadToken(*token_file_) : dashboard::RandomSecret();
    StopOnSignals();
    dashboard::Server server(port_);
    dashboard::Routes routes(daemon, dashboard::Gate(token, server.port()));
    Print(fmt::format("http://127.0.0.1:{}/?token={}\n", server.port(), token));
    server.Run(routes, [] { return !StopRequested(); });
  }

 private:
  static std::string ReadToken(const std::string& path) {
    std::ifstream file(path);
    if (!file) throw Error(fmt::format("cannot read the token file {}", path));
    std::string token;
    file.width(256);
    file >> token;
    if (token.size() < 32 ||
        token.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
      throw Error(fmt::format(
          "{} must hold 32 or more hexadecimal digits, such as 'openssl rand -hex 24' prints",
          path));
    }
    return token;
  }

  std::uint16_t port_ = 8745;
  std::optional<std::string> token_file_;
};

}  // namespace

std::unique_ptr<Command> MakeDashboard() { return std::make_unique<DashboardCommand>(); }

}  // namespace silenced
