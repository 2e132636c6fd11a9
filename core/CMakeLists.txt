find_package(Eigen3 REQUIRED NO_MODULE)
find_package(TBB REQUIRED)
pkg_check_modules(openblas REQUIRED openblas)
find_library(openblas_archive libopenblas.a HINTS ${openblas_LIBRARY_DIRS} REQUIRED)

# Tables and input rules: all that a client needs, with no linear algebra.
file(GLOB data_sources CONFIGURE_DEPENDS data/*.cc)
add_library(silenced_data STATIC ${data_sources})
target_link_libraries(silenced_data PUBLIC fmt::fmt PRIVATE TBB::tbb)
target_compile_options(silenced_data PRIVATE ${hot} -fopenmp-simd -fno-trapping-math)

find_sources()
list(REMOVE_ITEM sources ${data_sources})
add_library(silenced_core STATIC ${sources})
target_link_libraries(silenced_core
  PUBLIC silenced_data
  PRIVATE OpenMP::OpenMP_CXX Eigen3::Eigen TBB::tbb ${openblas_archive} gfortran)
target_include_directories(silenced_core SYSTEM PRIVATE ${openblas_INCLUDE_DIRS})
target_compile_definitions(silenced_core PRIVATE EIGEN_USE_BLAS EIGEN_DONT_PARALLELIZE)
target_compile_options(silenced_core PRIVATE ${hot} -fno-math-errno -fno-trapping-math)

# A seed gives the same bits with and without fused multiply-add.
file(GLOB seeded_sources CONFIGURE_DEPENDS data/random.cc forests/*.cc simulation/*.cc)
set_source_files_properties(${seeded_sources} PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

# Highway includes these files again for each instruction set.
set_source_files_properties(matrix/kernels.cc forests/split.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
