#include "daemon/daemon.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>

#include <csignal>

#include "core/data/text.h"
#include "daemon/log.h"
#include "daemon/net/service.h"

namespace silenced {
namespace {

// Returns a descriptor that becomes readable when the daemon is asked to stop.
Descriptor PrepareProcess() {
  // Sockets and data are for this user alone.
  umask(S_IRWXG | S_IRWXO);
  // Each client takes a descriptor or two.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return {signalfd(-1, &signals, SFD_CLOEXEC), "a signal descriptor"};
}

void Serve(const Service::Parts& parts, Service& service, int stop) {
  const Sockets::Handlers handlers{
      .request = [&](Envelope from,
                     std::string_view body) { service.Handle(std::move(from), body); },
      .subscription = [&](std::string_view topic) { parts.board.Greet(topic); }};
  do {
    parts.mailbox.RunAll();
    parts.pager.DropExpired();
  } while (
      !parts.sockets.Poll({stop, parts.mailbox.descriptor()}, parts.board.Beat(), handlers)[0]);
}

}  // namespace

void RunDaemon(const Config& config) {
  const Descriptor stop = PrepareProcess();
  StartLog(config.log_level);
  const Address address(config.listen);
  Store store(config.data);
  MemoryBudget budget(config.memory_budget);

  Sockets sockets(address, config.limits.request_bytes);
  if (!config.remote.empty()) {
    sockets.ListenRemotely(config.remote, ReadKeyFile(config.key), AllowList(config.clients));
    LogInfo(
        fmt::format("listening on {} for the keys in {}", config.remote, config.clients.string()));
  }
  Mailbox mailbox;
  Board board(mailbox, sockets, config.heartbeat);
  Pager pager;
  Readers readers;
  Compute compute(store, config, board);
  Jobs jobs(store, budget, board);
  {
    Writer writer(store, budget, config.limits, board, compute, jobs);
    const Service::Parts parts{mailbox, sockets, board, pager, writer,
                               compute, readers, jobs,  store, budget};
    Service service(parts, config, address.events());
    LogInfo(fmt::format("listening on {}, with data in {} and a memory budget of {}",
                        address.requests(), config.data.string(), Bytes(config.memory_budget)));
    Serve(parts, service, stop.get());
    LogInfo("stopping");
  }
  // The acknowledgements of the writer's last commits.
  mailbox.RunAll();
}

}  // namespace silenced
