// The calls to the system that standard C++ lacks. Each system supplies two classes.
//   LockFile(path, on_wait)       holds an empty file that only one holder can have, and then removes it
//   Draft(path, target, content)  is a new file with the access of `target`. `write` fills it, and `finish`
//                                 moves it over `target` in one step
#pragma once

#if defined(_WIN32)
#include <lineament/serial/windows.hpp>
#else
#include <lineament/serial/posix.hpp>
#endif
