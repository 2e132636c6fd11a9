pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)

find_sources()
add_library(silenced_formats STATIC ${sources})
target_link_libraries(silenced_formats
  PUBLIC silenced_data
  PRIVATE PkgConfig::isal)
target_compile_options(silenced_formats PRIVATE -O3 -fopenmp-simd)

# Static, so that commands that read no workbook do not pay for loading them.
foreach(library minizip expat z)
  find_library(${library}_archive lib${library}.a REQUIRED)
  target_link_libraries(silenced_formats PRIVATE ${${library}_archive})
endforeach()
