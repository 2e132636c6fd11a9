// What the server and the routes tell each other, free of Beast's and protobuf's headers.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace silenced::dashboard {

struct HttpRequest {
  std::string method;
  std::string target;
  // Headers; empty if absent.
  std::string host;
  std::string origin;
  std::string authorization;
  std::string cookies;
  std::string body;

  std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
  // Empty if absent. Values are not decoded: tokens, projects and formats need no encoding.
  std::string_view Parameter(std::string_view name) const;
  std::string_view Cookie(std::string_view name) const;
};

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string_view type = "text/plain; charset=utf-8";
  std::string set_cookie;
};

// One pushed message, shared by all the pages that get it.
using Frame = std::shared_ptr<const std::string>;

// Both may be called from any thread, and never block.
using Respond = std::function<void(HttpResponse)>;
using Push = std::function<void(Frame)>;

// Pushes continue until the last copy is dropped.
using Subscription = std::shared_ptr<void>;

// Called on the server's one thread, so nothing here may block.
class Site {
 public:
  virtual ~Site() = default;

  virtual void Answer(const HttpRequest& request, Respond respond) = 0;

  // Whether the request may open a WebSocket. If not, Answer gets it.
  virtual bool MayFollow(const HttpRequest& request) const = 0;
  virtual Subscription Follow(const HttpRequest& request, Push push) = 0;
};

}  // namespace silenced::dashboard
