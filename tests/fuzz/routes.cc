// The dashboard's routes, before a daemon with one live project. An input is a line each for the
// method, the target, and the headers Host, Origin, Authorization and Cookie, and then the body.
#include "clients/dashboard/routes.h"

#include <fmt/core.h>

#include <future>

#include "tests/fuzz/daemon_thread.h"

namespace silenced::fuzz {
namespace {

constexpr const char* kToken = "7e57";

class Dashboard {
 public:
  Dashboard() {
    const std::vector<std::string> genes{"x", "y", "<z>\"&"};
    std::vector<Experiment> experiments(12);
    for (std::size_t i = 0; i < experiments.size(); ++i) {
      const auto level = static_cast<double>(i);
      experiments[i] = {fmt::format("e{}", i), {{level, level * level / 8, 1 / (level + 1)}}};
    }
    client_.Create("p", {});
    client_.Send("p", genes, experiments, {}, [](auto, const auto&) {});
    sequence_ = client_.Wait("p", client_.Status("p").sequence()).sequence();
  }

  // A '$' in the cookies stands for the real one, which is random.
  void Visit(dashboard::HttpRequest request) {
    const std::size_t mark = request.cookies.find('$');
    const bool has_cookie = mark != std::string::npos;
    if (has_cookie) request.cookies.replace(mark, 1, gate_.Cookie());
    const bool has_token =
        (request.target + ' ' + request.authorization).find(kToken) != std::string::npos;

    if (routes_.MayFollow(request)) {
      Require(has_token, "only the token opens the events");
      routes_.Follow(request, [](const dashboard::Frame&) {});
    }
    const auto answer = std::make_shared<std::promise<unsigned>>();
    routes_.Answer(request, [answer](const dashboard::HttpResponse& response) {
      Require(response.status != 500, "no request is an internal error, but: " + response.body);
      answer->set_value(response.status);
    });
    if (answer->get_future().get() != 200) return;
    Require(
        has_token || (has_cookie && request.path() != "/query" && request.path() != "/download"),
        "nothing is shown without a secret, and no network without the token");
    Require(client_.Status("p").sequence() == sequence_, "the dashboard changes nothing");
  }

 private:
  DaemonThread daemon_;
  ClientOptions options_{.endpoint = daemon_.endpoint(),
                         .connect_timeout = std::chrono::seconds(60)};
  Client client_{options_};
  dashboard::Gate gate_{kToken, 8745};
  dashboard::Routes routes_{options_, gate_};
  std::uint64_t sequence_ = 0;
};

}  // namespace

void Try(std::string_view input) {
  static Dashboard site;
  dashboard::HttpRequest request;
  for (std::string* line : {&request.method, &request.target, &request.host, &request.origin,
                            &request.authorization, &request.cookies}) {
    *line = TakeUntil(input, '\n');
  }
  request.body = input;
  site.Visit(std::move(request));
}

}  // namespace silenced::fuzz
