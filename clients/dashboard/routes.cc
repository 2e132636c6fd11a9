#include "clients/dashboard/routes.h"

#include <algorithm>
#include <chrono>

#include "clients/dashboard/assets.h"
#include "clients/dashboard/metrics.h"
#include "clients/formats/edge_writer.h"
#include "proto/wire/convert.h"

namespace silenced::dashboard {
namespace {

// Gives up on an absent daemon well before Prometheus gives up on a scrape.
ClientOptions Impatient(ClientOptions daemon) {
  daemon.timeout = std::min(daemon.timeout, std::chrono::milliseconds(2000));
  return daemon;
}

// Has no body unless the request is of a kind that only reads. It is a copy, so that no field that
// this program does not know can reach a newer daemon as another kind of request.
v1::Request ReadOnlyPart(const v1::Request& given) {
  v1::Request query;
  query.set_project(given.project());
  if (given.has_snapshot()) *query.mutable_snapshot() = given.snapshot();
  if (given.has_genes()) *query.mutable_genes() = given.genes();
  if (given.has_edges()) *query.mutable_edges() = given.edges();
  if (given.has_explain()) *query.mutable_explain() = given.explain();
  if (given.has_history()) *query.mutable_history() = given.history();
  if (given.has_diff()) *query.mutable_diff() = given.diff();
  if (given.has_pins()) *query.mutable_pins() = given.pins();
  if (given.has_experiments()) *query.mutable_experiments() = given.experiments();
  return query;
}

std::string TopEdges(Client& client, const std::string& project, EdgeFormat format) {
  std::string text;
  EdgeWriter writer(format, [&](std::string_view part) { text += part; });
  client.Edges(project, v1::EdgesRequest(), [&](const v1::EdgePage& page) {
    const v1::EdgeList& list = page.edges();
    writer.Write(FromWire(list), std::vector(list.genes().begin(), list.genes().end()));
  });
  writer.Finish();
  return text;
}

HttpResponse ReadOnly(unsigned status) { return {status, "the dashboard is read-only\n"}; }

HttpResponse TokenNeeded() {
  return {401, "open the whole address that 'silence dashboard' printed, with its token\n"};
}

}  // namespace

Routes::Routes(const ClientOptions& daemon, Gate gate)
    : gate_(std::move(gate)), hub_(daemon), quick_(Impatient(daemon), 2), slow_(daemon, 4) {}

void Routes::Answer(const HttpRequest& request, Respond respond) {
  const Pass pass = gate_.Check(request);
  if (pass == Pass::kForeign) {
    return respond({403, "the dashboard answers only its own page, at 127.0.0.1 or localhost\n"});
  }
  if (pass == Pass::kNone) return respond(TokenNeeded());

  const std::string_view path = request.path();
  const bool is_query = path == "/query" && request.method == "POST";
  if (!is_query && request.method != "GET" && request.method != "HEAD") {
    return respond(ReadOnly(405));
  }
  if (std::optional<HttpResponse> asset = FindAsset(path)) {
    if (pass == Pass::kToken) asset->set_cookie = gate_.Cookie();
    return respond(std::move(*asset));
  }
  if (path == "/metrics") {
    const auto scrape = [pages = hub_.pages()](Client& client) {
      return HttpResponse{200, Metrics(client, pages), "text/plain; version=0.0.4; charset=utf-8"};
    };
    return quick_.Submit(scrape, std::move(respond));
  }
  if (pass != Pass::kToken) return respond(TokenNeeded());
  if (is_query) return Query(request, std::move(respond));
  if (path == "/download") return Download(request, std::move(respond));
  if (path == "/events") return respond({426, "this is a WebSocket\n"});
  respond({404, "there is no such page\n"});
}

bool Routes::MayFollow(const HttpRequest& request) const {
  return request.path() == "/events" && gate_.Check(request) == Pass::kToken;
}

Subscription Routes::Follow(const HttpRequest& request, Push push) {
  return hub_.Join(std::string(request.Parameter("project")), std::move(push));
}

void Routes::Query(const HttpRequest& request, Respond respond) {
  v1::Request given;
  if (!given.ParseFromString(request.body)) return respond({400, "this is no request\n"});
  v1::Request query = ReadOnlyPart(given);
  if (query.body_case() == v1::Request::BODY_NOT_SET) return respond(ReadOnly(403));
  Workers& workers = query.has_snapshot() || query.has_genes() ? quick_ : slow_;
  const auto forward = [query](Client& client) mutable {
    return HttpResponse{200, client.Exchange(query).SerializeAsString(), "application/x-protobuf"};
  };
  workers.Submit(forward, std::move(respond));
}

void Routes::Download(const HttpRequest& request, Respond respond) {
  const std::optional<EdgeFormat> format = ParseEdgeFormat(request.Parameter("format"));
  if (!format) return respond({400, "the format must be " + std::string(kEdgeFormatNames) + '\n'});
  const auto write = [project = std::string(request.Parameter("project")),
                      chosen = *format](Client& client) {
    return HttpResponse{200, TopEdges(client, project, chosen), "application/octet-stream"};
  };
  slow_.Submit(write, std::move(respond));
}

}  // namespace silenced::dashboard
