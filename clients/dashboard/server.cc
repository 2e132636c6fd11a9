#include "clients/dashboard/server.h"

#include <chrono>

#include "clients/dashboard/beast.h"
#include "clients/dashboard/page_socket.h"
#include "core/data/error.h"

namespace silenced::dashboard {
namespace {

constexpr std::uint64_t kMostBodyBytes = 64 << 10;
// Browsers send the cookies of everything else that runs on this host too.
constexpr std::uint32_t kMostHeaderBytes = 32 << 10;
constexpr std::chrono::seconds kTransferPatience{60};
constexpr std::chrono::milliseconds kTick{100};

constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

HttpRequest Plain(const Message& message) {
  return {.method = std::string(message.method_string()),
          .target = std::string(message.target()),
          .host = std::string(message[http::field::host]),
          .origin = std::string(message[http::field::origin]),
          .authorization = std::string(message[http::field::authorization]),
          .cookies = std::string(message[http::field::cookie]),
          .body = message.body()};
}

// One request at a time. Lives as long as a read, an answer or a write is pending.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(Socket socket, Site& site)
      : socket_(std::move(socket)), deadline_(socket_.get_executor()), site_(site) {}

  void Read() {
    parser_ = std::make_unique<http::request_parser<http::string_body>>();
    parser_->body_limit(kMostBodyBytes);
    parser_->header_limit(kMostHeaderBytes);
    StartDeadline();
    http::async_read(socket_, buffer_, *parser_,
                     [self = shared_from_this()](beast::error_code error, std::size_t) {
                       self->deadline_.cancel();
                       if (!error) self->Dispatch();
                     });
  }

 private:
  void StartDeadline() {
    deadline_.expires_after(kTransferPatience);
    deadline_.async_wait([weak = weak_from_this()](beast::error_code cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->socket_.close(cancelled);
    });
  }

  void Dispatch() {
    const Message& message = parser_->get();
    const HttpRequest request = Plain(message);
    if (beast::websocket::is_upgrade(message) && site_.MayFollow(request)) {
      return OpenPageSocket(std::move(socket_), message,
                            [&](Push push) { return site_.Follow(request, std::move(push)); });
    }
    site_.Answer(request, [self = shared_from_this(),
                           executor = socket_.get_executor()](HttpResponse answer) {
      asio::post(executor,
                 [self, response = std::move(answer)]() mutable { self->Write(response); });
    });
  }

  void Write(HttpResponse& answer) {
    response_ = {};
    response_.result(answer.status);
    response_.keep_alive(parser_->get().keep_alive());
    response_.set(http::field::content_type, std::string(answer.type));
    response_.set(http::field::cache_control, "no-store");
    response_.set("Content-Security-Policy", kContentPolicy);
    response_.set("Cross-Origin-Resource-Policy", "same-origin");
    response_.set("Referrer-Policy", "no-referrer");
    response_.set("X-Content-Type-Options", "nosniff");
    if (!answer.set_cookie.empty()) response_.set(http::field::set_cookie, answer.set_cookie);
    response_.content_length(answer.body.size());
    if (parser_->get().method() != http::verb::head) response_.body() = std::move(answer.body);
    StartDeadline();
    http::async_write(socket_, response_,
                      [self = shared_from_this()](beast::error_code error, std::size_t) {
                        if (!error && self->response_.keep_alive()) self->Read();
                      });
  }

  Socket socket_;
  asio::steady_timer deadline_;
  Site& site_;
  beast::flat_buffer buffer_;
  std::unique_ptr<http::request_parser<http::string_body>> parser_;
  http::response<http::string_body> response_;
};

}  // namespace

struct Server::Listener {
  void Accept(Site& site) {
    accepting = true;
    acceptor.async_accept([this, &site](beast::error_code error, Socket socket) {
      // Out of descriptors, say. The next tick tries again.
      accepting = false;
      if (error) return;
      socket.set_option(asio::ip::tcp::no_delay(true), error);
      std::make_shared<HttpConnection>(std::move(socket), site)->Read();
      Accept(site);
    });
  }

  asio::io_context context{1};
  asio::executor_work_guard<Executor> running{context.get_executor()};
  asio::basic_socket_acceptor<asio::ip::tcp, Executor> acceptor{context.get_executor()};
  bool accepting = false;
};

Server::Server(std::uint16_t port) : listener_(std::make_unique<Listener>()) {
  try {
    listener_->acceptor = {listener_->context.get_executor(),
                           asio::ip::tcp::endpoint(asio::ip::address_v4::loopback(), port)};
  } catch (const boost::system::system_error& error) {
    throw Error("cannot listen on port " + std::to_string(port) + " (" + error.code().message() +
                "); choose another with --port, or any free one with --port 0");
  }
}

Server::~Server() = default;

std::uint16_t Server::port() const { return listener_->acceptor.local_endpoint().port(); }

void Server::Run(Site& site, const std::function<bool()>& keep_going) {
  while (keep_going()) {
    if (!listener_->accepting) listener_->Accept(site);
    listener_->context.run_for(kTick);
  }
}

}  // namespace silenced::dashboard
