file(GLOB sources CONFIGURE_DEPENDS *.cc)  # Not example/, which is a project of its own.
add_library(silenced_client STATIC ${sources})
target_link_libraries(silenced_client PUBLIC silenced_wire)
