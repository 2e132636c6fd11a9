# The component "client": the C++ client, for find_package(silenced).
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME client)

foreach(library client wire schema data)
  set_target_properties(silenced_${library} PROPERTIES EXPORT_NAME ${library})
  install(TARGETS silenced_${library} EXPORT silenced
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
target_compile_features(silenced_client INTERFACE cxx_std_20)

# Installed headers stand side by side and include each other as "silenced/NAME.h", so that folders
# such as core/ cannot clash with a user's own.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/silenced)
foreach(header clients/cpp/client.h clients/cpp/client_options.h clients/cpp/mirror.h
               clients/cpp/subscriber.h core/data/edge.h core/data/error.h core/data/experiment.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
  file(READ ${PROJECT_SOURCE_DIR}/${header} text)
  string(REGEX REPLACE "#include \"(clients/cpp|core/data)/" "#include \"silenced/" text "${text}")
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${header} "${text}")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${header} DESTINATION ${headers})
endforeach()
install(FILES ${PROJECT_BINARY_DIR}/generated/silenced/v1/silenced.pb.h
              ${PROJECT_SOURCE_DIR}/proto/silenced/v1/silenced.proto
        DESTINATION ${headers}/v1)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/silenced)
configure_file(silenced-config.cmake.in silenced-config.cmake @ONLY)
write_basic_package_version_file(silenced-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT silenced NAMESPACE silenced:: FILE silenced-targets.cmake DESTINATION ${package})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/silenced-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/silenced-config-version.cmake
        DESTINATION ${package})
