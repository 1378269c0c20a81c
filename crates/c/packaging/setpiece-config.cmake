# Gives the targets setpiece::setpiece, which is the shared library, and setpiece::static.
if(TARGET setpiece::setpiece)
  return()
endif()
get_filename_component(_setpiece "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(setpiece::setpiece SHARED IMPORTED)
add_library(setpiece::static STATIC IMPORTED)
set_target_properties(setpiece::setpiece setpiece::static PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_setpiece}/include")
set_target_properties(setpiece::static PROPERTIES INTERFACE_LINK_LIBRARIES "@SYSTEM_LIBRARIES@")

if(WIN32)
  set_target_properties(setpiece::setpiece PROPERTIES
    IMPORTED_LOCATION "${_setpiece}/lib/setpiece.dll"
    IMPORTED_IMPLIB "${_setpiece}/lib/setpiece.dll.lib")
  set_target_properties(setpiece::static PROPERTIES IMPORTED_LOCATION "${_setpiece}/lib/setpiece.lib")
else()
  set_target_properties(setpiece::setpiece PROPERTIES
    IMPORTED_LOCATION "${_setpiece}/lib/libsetpiece${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set_target_properties(setpiece::static PROPERTIES IMPORTED_LOCATION "${_setpiece}/lib/libsetpiece.a")
endif()
unset(_setpiece)
