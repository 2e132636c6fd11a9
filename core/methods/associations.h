// The paper's ways to build G, each ranked as it is or silenced.
#pragma once

#include "core/methods/method.h"

namespace silenced {

Method PearsonMethod();
Method SpearmanMethod();
Method InformationMethod();
Method ResponseMethod();
Method SignificanceMethod();

}  // namespace silenced
