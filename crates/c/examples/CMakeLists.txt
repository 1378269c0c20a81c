# cmake -S . -B build -DCMAKE_PREFIX_PATH=FOLDER && cmake --build build
# FOLDER is the one that holds Setpiece's `include` and `lib`.
cmake_minimum_required(VERSION 3.16)
project(tour C)

find_package(setpiece 0.1 REQUIRED)

add_executable(tour tour.c)
target_link_libraries(tour PRIVATE setpiece::setpiece)

add_executable(tour_static tour.c)
target_link_libraries(tour_static PRIVATE setpiece::static)
