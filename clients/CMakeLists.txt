add_subdirectory(formats)
add_subdirectory(cpp)
add_subdirectory(dashboard)
add_subdirectory(cli)
