#include "clients/dashboard/metrics.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "core/data/error.h"

namespace silenced::dashboard {
namespace {

// Project names hold nothing that a label would have to escape.
struct Exposition {
  void Declare(std::string_view name, std::string_view help) {
    text += fmt::format("# HELP silenced_{0} {1}\n# TYPE silenced_{0} {2}\n", name, help,
                        name.ends_with("_total") ? "counter" : "gauge");
  }

  void Single(std::string_view name, std::string_view help, std::uint64_t value) {
    Declare(name, help);
    text += fmt::format("silenced_{} {}\n", name, value);
  }

  void ByProject(std::string_view name, std::string_view help, const auto& value) {
    Declare(name, help);
    for (const v1::Status& status : list.projects()) {
      text +=
          fmt::format("silenced_{}{{project=\"{}\"}} {}\n", name, status.project(), value(status));
    }
  }

  void ByRoute(std::string_view name, std::string_view help, const auto& value) {
    Declare(name, help);
    for (const v1::Status& status : list.projects()) {
      for (const bool warm : {true, false}) {
        text +=
            fmt::format("silenced_{}{{project=\"{}\",route=\"{}\"}} {}\n", name, status.project(),
                        warm ? "warm" : "cold", value(status.activity(), warm));
      }
    }
  }

  v1::ProjectList list;
  std::string text;
};

void ExposeDaemon(Exposition& out) {
  using S = const v1::Status&;
  using A = const v1::Activity&;
  out.Single("resident_bytes", "Memory that the daemon uses.", out.list.resident_bytes());
  out.Single("reserved_bytes", "Memory promised to projects and jobs.", out.list.reserved_bytes());
  out.Single("budget_bytes", "The most memory that may be promised.", out.list.budget_bytes());
  out.ByProject("ingested_experiments_total", "Experiments ever stored.",
                [](S s) { return s.activity().stored_experiments(); });
  out.ByProject("ingested_bytes_total", "Bytes of experiments ever stored.",
                [](S s) { return s.activity().stored_bytes(); });
  out.ByProject("experiments", "Experiments that are not retracted.",
                [](S s) { return s.experiments(); });
  out.ByProject("quarantined_experiments", "Experiments in quarantine.",
                [](S s) { return s.quarantined(); });
  out.ByProject("last_experiment_timestamp_seconds", "When an experiment was last stored.",
                [](S s) { return s.last_experiment_unix_milliseconds() / 1000; });
  out.ByProject("revision", "The network's revision.", [](S s) { return s.position().revision(); });
  out.ByProject("failed", "1 if the last refresh failed.",
                [](S s) { return s.position().state() == v1::STATE_FAILED ? 1 : 0; });
  out.ByProject("lag_changes", "Committed changes that the network does not reflect yet.", [](S s) {
    return s.sequence() - std::min(s.sequence(), s.position().applied_sequence());
  });
  out.ByRoute("refreshes_total", "Refreshes since the daemon started.",
              [](A a, bool warm) { return warm ? a.warm_refreshes() : a.cold_refreshes(); });
  out.ByRoute("refresh_seconds_total", "Time spent on those refreshes.",
              [](A a, bool warm) { return warm ? a.warm_seconds() : a.cold_seconds(); });
  out.ByProject("last_refresh_seconds", "How long the last refresh took.",
                [](S s) { return s.last_refresh().milliseconds() / 1000; });
  out.ByProject("subscribers", "Subscribers; a dashboard is one for all its pages.",
                [](S s) { return s.activity().subscribers(); });
  out.ByProject("jobs", "Jobs that are queued or running.", [](S s) { return s.jobs_size(); });
}

}  // namespace

std::string Metrics(Client& client, std::size_t pages) {
  Exposition out;
  bool up = true;
  try {
    out.list = client.List();
  } catch (const Error&) {
    up = false;
  }
  out.Single("up", "1 if the daemon answers.", up ? 1 : 0);
  out.Single("dashboard_pages", "Pages open on this dashboard.", pages);
  if (up) ExposeDaemon(out);
  return out.text;
}

}  // namespace silenced::dashboard
