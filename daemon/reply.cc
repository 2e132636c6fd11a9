#include "daemon/reply.h"

#include <fmt/core.h>

#include <new>

#include "core/data/text.h"
#include "proto/wire/convert.h"

namespace silenced {

v1::Reply ErrorReply(const Error& error) {
  v1::Reply reply;
  *reply.mutable_error() = ToWire(error);
  return reply;
}

v1::Reply ErrorReply() {
  try {
    throw;
  } catch (const Error& error) {
    return ErrorReply(error);
  } catch (const std::bad_alloc&) {
    return ErrorReply(
        {ErrorCode::kTooLarge, "the daemon ran out of memory; lower its memory_budget_mb"});
  } catch (const std::exception& error) {
    return ErrorReply({ErrorCode::kInternal, error.what()});
  }
}

Error UnknownProject(const std::string& name) {
  return {ErrorCode::kNotFound,
          fmt::format("there is no project {}; `silence list` shows the projects, and `silence "
                      "create` makes one",
                      Quoted(name))};
}

Error ProjectInFlux() {
  return {ErrorCode::kUnavailable, "the project is being created or deleted; try again"};
}

}  // namespace silenced
