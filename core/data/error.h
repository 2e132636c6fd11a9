#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>

namespace silenced {

// The values equal those of the protocol's Error.Code.
enum class ErrorCode {
  kInternal,
  kInvalid,
  kNotFound,
  kConflict,
  kTooLarge,
  kUnavailable,
  kDenied
};

// A refusal or failure. Its message names the cause and the remedy, and is shown to users as is:
// it starts in lower case and has no final full stop.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : Error(ErrorCode::kInvalid, message) {}
  Error(ErrorCode kind, const std::string& message) : std::runtime_error(message), code(kind) {}

  ErrorCode code;
  // The culprit's indices among the experiments and genes that were handed over together, so that
  // the caller can name the place in a file.
  std::optional<std::size_t> experiment;
  std::optional<std::size_t> gene;
};

}  // namespace silenced
