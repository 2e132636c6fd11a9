#include "daemon/history/pins.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/data/text.h"
#include "daemon/history/past.h"
#include "daemon/project/settings.h"
#include "daemon/store/keys.h"
#include "daemon/store/parsing.h"

namespace silenced {
namespace {

constexpr std::size_t kMostPins = 1000;

v1::Pin PinOf(const std::string& name, const stored::Past& past) {
  v1::Pin pin;
  pin.set_name(name);
  *pin.mutable_revision() = past.revision();
  *pin.mutable_settings() = past.moment().settings();
  pin.set_genes(past.moment().genes());
  pin.set_daemon_version(past.daemon_version());
  return pin;
}

void CheckNewPin(const std::string& name, const std::vector<v1::Pin>& pins) {
  // Revisions and dates start with a digit.
  if (!IsPlainName(name) || std::isalpha(static_cast<unsigned char>(name[0])) == 0 ||
      name == "now") {
    throw Error(fmt::format(
        "{} cannot name a pin; use up to 64 letters, digits, '.', '_' and '-', starting with a "
        "letter, and not 'now'",
        Quoted(name)));
  }
  if (std::ranges::count(pins, name, &v1::Pin::name) > 0) {
    throw Error(ErrorCode::kConflict,
                fmt::format("the pin {} exists already; choose another name", Quoted(name)));
  }
  if (pins.size() >= kMostPins) {
    throw Error(ErrorCode::kTooLarge,
                fmt::format("a project may have {}; remove one", Count(kMostPins, "pin")));
  }
}

}  // namespace

v1::When AtPin(const std::string& name) {
  v1::When when;
  when.set_pin(name);
  return when;
}

v1::Acknowledgement ChangePin(Store& store, const ProjectState& project, const v1::Request& request,
                              const std::string& digest) {
  const Database& database = store.database();
  Store::Transaction transaction(store, project.id);
  if (request.has_unpin()) {
    PastAt(database, project, AtPin(request.unpin().name()));
    transaction.ErasePin(request.unpin().name());
  } else {
    CheckNewPin(request.pin().name(), AllStored<v1::Pin>(database, keys::Pins(project.id)));
    const stored::Past past = PastAt(database, project, request.pin().at());
    if (past.revision().edges() == 0) {
      throw Error(fmt::format("revision {} has no edges to pin: the project was warming up",
                              past.revision().revision()));
    }
    transaction.PutPin(PinOf(request.pin().name(), past), past);
  }
  v1::Acknowledgement answer;
  answer.set_sequence(project.cut.sequence);
  transaction.PutReceipt(digest, answer);
  transaction.Write();
  return answer;
}

v1::PinList ListPins(const Database& database, const ProjectState& project,
                     const v1::PinsRequest& request) {
  v1::PinList list;
  if (request.name().empty()) {
    const std::vector<v1::Pin> pins = AllStored<v1::Pin>(database, keys::Pins(project.id));
    list.mutable_pins()->Assign(pins.begin(), pins.end());
    return list;
  }
  const stored::Past past = PastAt(database, project, AtPin(request.name()));
  v1::Pin& pin = *list.add_pins() = PinOf(request.name(), past);
  *pin.mutable_regulators() = past.moment().regulators();
  return list;
}

}  // namespace silenced
