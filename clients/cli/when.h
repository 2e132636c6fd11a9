// Points in a project's history, as users write and read them.
#pragma once

#include <string>
#include <vector>

#include "core/data/column.h"
#include "silenced/v1/silenced.pb.h"

namespace silenced {

inline constexpr const char* kWhenHelp =
    R"(A point in history is a revision (120), a pin (paper-v1), an age (90m, 12h, 7d,
2w), a day (2027-01-31, its end), a time (2027-01-31T14:05, local unless it ends
in Z), or 'now'.)";

v1::When ParseWhen(const std::string& text);

// "revision 120 (2027-01-31T14:05:09Z, 266 experiments)".
std::string DescribeRevision(const v1::Revision& revision);

// A row for each: its revision, time, sequence and experiments.
std::vector<Column> RevisionColumns(const std::vector<v1::Revision>& revisions);

}  // namespace silenced
