// Dependency networks by sparse regression, and from mutual information.
#pragma once

#include "core/methods/method.h"

namespace silenced {

Method TigressMethod();
Method ClrMethod();
Method AracneMethod();

}  // namespace silenced
