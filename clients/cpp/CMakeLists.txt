find_sources()
add_library(silenced_client STATIC ${sources})
target_link_libraries(silenced_client PUBLIC silenced_wire)
