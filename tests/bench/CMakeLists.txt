add_executable(time_associations time_associations.cc)
target_link_libraries(time_associations PRIVATE silenced_core)

add_executable(soak soak.cc)
target_link_libraries(soak PRIVATE silenced_client)
