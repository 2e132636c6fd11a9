#pragma once

// For a plain loop over raw spans: compiles it for each width of vector, chosen at run time.
#ifdef __clang__
#define VECTORISED
#else
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#endif
