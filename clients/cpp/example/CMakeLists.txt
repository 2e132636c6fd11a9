cmake_minimum_required(VERSION 3.22)
project(silenced_example LANGUAGES CXX)

find_package(silenced 0.1 REQUIRED)

add_executable(example main.cc)
target_link_libraries(example PRIVATE silenced::client)
